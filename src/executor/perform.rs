//! The path of an action in a window or tab: resolve, lower, allow, gate, send, check.

use super::gate::{self, Commitment};
use super::origin::{ModelChoice, Origin};
use super::plan;
use super::polling::Polling;
use super::resolve::{await_target, resolve};
use super::send::send;
use super::view::View;
use crate::command::{Action, Delivery, Effect, Navigation, Product, Receipt, Target, or_refuse};
use crate::failure::{Cause, Result, bail};
use crate::surface::{Claim, Found, Manner};
use crate::ui::Snapshot;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub action: &'a Action,
    pub target: Option<&'a Target>,
    /// The action's text, with a secret's name replaced by the secret.
    pub text: &'a str,
    pub foreground: bool,
    pub origin: &'a Origin,
}

/// `in_flight` gets the action's title just before the first input is sent.
pub async fn perform(
    view: &mut View,
    request: Request<'_>,
    in_flight: &mut Option<String>,
) -> Delivery {
    or_refuse!(view.ensure_not_halted());
    // These are the ways off a page that is off limits.
    let leaves_page = matches!(
        request.action,
        Action::Navigate(Navigation::Goto(_) | Navigation::Back) | Action::Close
    );
    if !leaves_page || view.latest().window.is_some() {
        or_refuse!(view.ensure_allowed().await);
    }
    // A page's script that was cut off has already thrown in the caller's.
    let may_halt = !matches!(request.action, Action::Evaluate(_));
    // Other processes are not kept waiting while an element is yet to appear.
    or_refuse!(await_target(view, request.target).await);
    let mut claim = or_refuse!(view.surface.claim().await);
    if claim.was_disturbed {
        view.forget_own_input();
    }
    let mut delivery = perform_patiently(view, request, &mut claim, in_flight).await;
    claim.release();
    // The tab may have got to another page first, of which nothing may be passed on.
    if let Delivery::Sent(Receipt { output, product, .. }) = &delivery
        && (output.is_some() || matches!(product, Some(Product::Address(_))))
        && let Err(refusal) = view.ensure_allowed().await
    {
        delivery = Receipt::sent().despite(refusal).into();
    }
    if let (Delivery::Sent(receipt), Some(title)) = (&delivery, in_flight)
        && may_halt
        && receipt.is_doubtful()
    {
        let doubt = if receipt.effect == Effect::Unknown {
            "an unknown outcome"
        } else {
            "a doubtful result"
        };
        view.halt(format!("{title} had {doubt}"));
    }
    delivery
}

/// A query waits for its element to be ready. Trying again after a refusal repeats nothing.
async fn perform_patiently(
    view: &mut View,
    request: Request<'_>,
    claim: &mut Claim,
    in_flight: &mut Option<String>,
) -> Delivery {
    let mut polling = match request.target {
        Some(Target::Query(query)) => Polling::new(query.wait),
        _ => return perform_claimed(view, request, claim, in_flight).await,
    };
    loop {
        let delivery = perform_claimed(view, request, claim, in_flight).await;
        let Delivery::NotSent(refusal) = &delivery else { return delivery };
        let may_pass = match refusal.cause {
            Cause::NoSuchElement | Cause::Stale | Cause::Disabled | Cause::Covered => true,
            // A select may be waiting for its options.
            Cause::NotFound => matches!(request.action, Action::Select(_)),
            _ => false,
        };
        *in_flight = None;
        if !may_pass || !polling.pause().await {
            return delivery;
        }
    }
}

async fn perform_claimed(
    view: &mut View,
    request: Request<'_>,
    claim: &mut Claim,
    in_flight: &mut Option<String>,
) -> Delivery {
    let Request { action, target, text, foreground, origin } = request;
    let resolved = or_refuse!(resolve(view, action, target, origin).await);
    let plan = or_refuse!(plan::lower(action, &resolved, text, view.abilities()));
    or_refuse!(view.ensure_may_send(plan).await);
    if let Origin::Model(choice) = origin {
        // A secret that is also a word, such as "delete", must not hide that word from the gate.
        let judge = |snapshot: &Snapshot| {
            let real = resolved.unmasked().zip(snapshot.unmasked());
            view.masker.mask(real.map(|(resolved, snapshot)| {
                let plan = plan::lower(action, &resolved, text, view.abilities()).ok()?;
                gate::commitment(plan, snapshot, choice)
            }))
        };
        or_refuse!(ensure_consent(judge, view.latest(), choice));
        if let Some(Found::Element(element)) = &resolved.target {
            view.surface.highlight(element).await;
        }
    }
    let named_words = match target {
        Some(Target::Selector(selector)) => selector.text.as_ref(),
        _ => None,
    };
    let named_words = match (named_words, &resolved.target) {
        (Some(pattern), Some(Found::Element(element))) => pattern.first_in(&element.label),
        _ => None,
    };
    claim.note_sending();
    *in_flight = Some(plan::title(action, &resolved));
    send(
        view,
        plan,
        Manner {
            foreground,
            is_implied: resolved.is_implied,
            named_words,
            is_keyed: matches!(target, Some(Target::Query(_))),
            ..Manner::default()
        },
    )
    .await
}

fn ensure_consent(
    judge: impl Fn(&Snapshot) -> Option<Commitment>,
    now: &Snapshot,
    choice: &ModelChoice,
) -> Result<()> {
    let Some(commitment) = judge(now) else { return Ok(()) };
    if !choice.has_consent {
        bail!(NeedsConsent, "{commitment}");
    }
    if !judge(&choice.judged).is_some_and(|agreed| commitment.is_covered_by(&agreed)) {
        bail!(
            Stale,
            "What the step would do has changed since it was agreed to, so nothing was sent."
        );
    }
    Ok(())
}
