//! Whether a command was sent.
//!
//! [`Delivery`] is not a `Result`, so `?` does not work in a function that sends. Checks come first,
//! each in [`or_refuse!`], and whatever follows the first send has to end in a [`Receipt`].

use std::ops::ControlFlow;

use super::receipt::Receipt;
use crate::failure::Failure;

#[must_use]
#[derive(Debug, Clone)]
pub enum Delivery {
    /// It is certain that the app or page got nothing.
    NotSent(Failure),
    /// It was sent, may have been, or had nothing to send.
    Sent(Receipt),
}

impl Delivery {
    pub fn map(self, revise: impl FnOnce(Receipt) -> Receipt) -> Self {
        match self {
            Self::Sent(receipt) => Self::Sent(revise(receipt)),
            refused => refused,
        }
    }

    /// Goes on with the receipt, unless this was refused or is in doubt.
    pub fn unless_stopped(self) -> ControlFlow<Self, Receipt> {
        match self {
            Self::Sent(receipt) if !receipt.is_doubtful() => ControlFlow::Continue(receipt),
            stopped => ControlFlow::Break(stopped),
        }
    }

    /// For a caller that can only go on if nothing got in the way, before the sending or after.
    pub fn completed(self) -> Result<Receipt, Failure> {
        match self {
            Self::NotSent(refusal) => Err(refusal),
            Self::Sent(Receipt { setback: Some(failure), .. }) => Err(*failure),
            Self::Sent(receipt) => Ok(receipt),
        }
    }

    /// This delivery as the result of a whole input, which began with `first`.
    pub fn following(self, first: &Receipt) -> Self {
        if first.attempted { self.after_earlier_part().into() } else { self }
    }

    /// The receipt for a whole input of which this was a later part. Refusing that part does not
    /// take back the earlier ones.
    pub fn after_earlier_part(self) -> Receipt {
        match self {
            Self::Sent(receipt) => receipt,
            Self::NotSent(refusal) => {
                Receipt::partial(format!("it stopped partway: {}", refusal.code()))
            }
        }
    }
}

impl From<Receipt> for Delivery {
    fn from(receipt: Receipt) -> Self {
        Self::Sent(receipt)
    }
}

impl From<Failure> for Delivery {
    fn from(refusal: Failure) -> Self {
        Self::NotSent(refusal)
    }
}

/// The value of a check that comes before any sending. Its failure is returned as a refusal.
macro_rules! or_refuse {
    ($check:expr) => {
        match $check {
            Ok(value) => value,
            Err(refusal) => return Into::into(refusal),
        }
    };
}

/// Returns a refusal with this cause and message.
macro_rules! refuse {
    ($($fault:tt)+) => {
        return $crate::failure::fault!($($fault)+).into()
    };
}

/// The receipt of an input's first part, if the rest may follow. Otherwise returns the delivery.
macro_rules! first_part {
    ($delivery:expr) => {
        match $delivery.unless_stopped() {
            std::ops::ControlFlow::Continue(receipt) => receipt,
            std::ops::ControlFlow::Break(stopped) => return stopped,
        }
    };
}

pub(crate) use {first_part, or_refuse, refuse};
