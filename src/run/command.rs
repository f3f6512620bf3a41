//! Carrying out one command of a run.

use std::time::Instant;

use tokio_util::sync::CancellationToken;

use super::navigation::{has_arrived, plain_destination};
use crate::act::{Ending, Follower, Goal, Outcome};
use crate::command::{Action, Command, HandleId, Navigation};
use crate::event::{DecisionSource, Event, Operation, Step, Turn};
use crate::executor::Origin;
use crate::failure::Result;
use crate::ui::Snapshot;

pub async fn carry_out(
    follower: &mut Follower<'_>,
    goal: Goal,
    interrupted: &CancellationToken,
) -> Outcome {
    match interrupted.run_until_cancelled(navigate(follower, &goal)).await {
        None => Outcome::new(Ending::Cancelled, Vec::new()),
        Some(Err(failure)) => Outcome::new(Ending::Failed(failure), Vec::new()),
        Some(Ok(Some(arrived))) => arrived,
        Some(Ok(None)) => {
            let stop = async {
                interrupted.cancelled().await;
                Ending::Cancelled
            };
            follower.carry_out(goal, stop).await
        }
    }
}

/// Settles a command that only asks for a page, by that page's URL.
async fn navigate(follower: &mut Follower<'_>, goal: &Goal) -> Result<Option<Outcome>> {
    let handle = follower.current();
    let (Some(url), HandleId::Tab(_)) = (plain_destination(&goal.instruction), &handle) else {
        return Ok(None);
    };
    let started = Instant::now();
    follower.resume(&handle);
    if !has_arrived(&url, &follower.executor.view(&handle)?.address().await?.0) {
        let going = Command::on(&handle, Action::Navigate(Navigation::Goto(url.clone())));
        follower.executor.execute(&going, &Origin::Caller).await.completed()?;
    }
    let look = follower.executor.view(&handle)?.final_look().await?;
    let Snapshot { elements, degraded, url: actual, .. } = &*look.snapshot;
    let is_there = |real: &&Snapshot| real.url.as_ref().is_some_and(|at| has_arrived(&url, at));
    if elements.is_empty() || degraded.is_some() || !look.snapshot.unmasked().compare(is_there) {
        return Ok(None);
    }
    let step = Step {
        detail: actual.clone(),
        ms: started.elapsed().as_millis(),
        ..Step::new(Operation::Navigate, DecisionSource::Postcondition)
    };
    follower.executor.events().emit(Event::Turn(&Turn { steps: vec![step.clone()], ..look }));
    Ok(Some(Outcome::new(Ending::Arrived, vec![step])))
}
