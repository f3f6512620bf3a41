//! For methods that give a value and no receipt, and so have to throw if anything got in their way.

use serde_json::Value;

use crate::command::{Delivery, Effect, Product, Receipt};
use crate::failure::{Failure, Result, bail};

pub fn downloaded(delivery: Delivery) -> Result<Value> {
    match finished(delivery)?.product {
        Some(Product::File(path)) => Ok(path.to_string_lossy().into()),
        _ => bail!(
            Timeout,
            "The click may have been sent, but no file arrived in time. Read the tab before clicking again."
        ),
    }
}

pub fn finished(delivery: Delivery) -> Result<Receipt> {
    let is_unknown =
        matches!(&delivery, Delivery::Sent(receipt) if receipt.effect == Effect::Unknown);
    delivery.completed().map_err(|failure| match is_unknown {
        true => Failure {
            message: format!("It may have taken effect: its outcome is UNKNOWN. {failure}"),
            ..failure
        },
        false => failure,
    })
}
