//! Writing a run's files.

use std::fs::{DirBuilder, OpenOptions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::report::{self, Frame};
use super::{FORMAT_VERSION, Summary};
use crate::act::Moment;
use crate::error::{Result, fault};
use crate::jev::{Exchange, Usage};
use crate::surface::{Image, View};
use crate::sync::Lock;
use crate::ui::{Masker, Snapshot};

/// TypeSafe's list price. Output is free.
const JEV_USD_PER_INPUT_TOKEN: f64 = 0.042 / 1e6;

pub struct Recorder {
    folder: PathBuf,
    masker: Masker,
    record: Lock<Record>,
}

#[derive(Default)]
struct Record {
    frames: Vec<Frame>,
    /// What `--trace` writes.
    turns: Vec<Value>,
    last_frame: Option<Frame>,
    metrics: IndexMap<&'static str, Usage>,
    cost: f64,
    warnings: Vec<String>,
}

impl Recorder {
    /// Makes a new folder, named for the time, inside `parent`.
    pub fn create(parent: &Path, masker: Masker) -> Result<Self> {
        let time = jiff::Timestamp::now().strftime("%Y-%m-%dT%H-%M-%S%.3fZ").to_string();
        let create = || {
            DirBuilder::new().recursive(true).mode(0o700).create(parent)?;
            let mut names =
                std::iter::once(time.clone()).chain((2..).map(|n| format!("{time}-{n}")));
            loop {
                let folder = std::path::absolute(parent.join(names.next().expect("endless")))?;
                match DirBuilder::new().mode(0o700).create(&folder) {
                    Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                    made => {
                        return made
                            .and_then(|()| {
                                DirBuilder::new().mode(0o700).create(folder.join("evidence"))
                            })
                            .map(|()| folder);
                    }
                }
            }
        };
        let folder = create().map_err(|error| {
            fault!(
                Unavailable,
                "Cannot create a folder in {}: {error}. Choose another place for reports.",
                parent.display()
            )
        })?;
        Ok(Self { folder, masker, record: Lock::default() })
    }

    pub fn masker(&self) -> &Masker {
        &self.masker
    }

    /// `content` with the format's version first, masked.
    fn stamped(&self, mut content: Value) -> Value {
        self.masker.json(&mut content);
        if let Value::Object(fields) = &mut content {
            fields.shift_insert(0, "version".into(), FORMAT_VERSION.into());
        }
        content
    }

    /// A file that cannot be written is a warning: the run itself goes on.
    fn write(&self, path: &Path, bytes: &[u8], append: bool) -> bool {
        let mut options = OpenOptions::new();
        options.create(true).write(true).append(append).truncate(!append).mode(0o600);
        let written = options.open(path).and_then(|mut file| {
            if file.metadata()?.is_file() {
                file.set_permissions(PermissionsExt::from_mode(0o600))?;
            }
            file.write_all(bytes)
        });
        written
            .inspect_err(|error| self.warn(format!("Cannot write {}: {error}.", path.display())))
            .is_ok()
    }

    fn warn(&self, warning: String) {
        let warnings = &mut self.record.lock().warnings;
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    fn append(&self, name: &str, content: Value) {
        self.write(
            &self.folder.join(name),
            format!("{}\n", self.stamped(content)).as_bytes(),
            true,
        );
    }

    pub fn document(&self, name: &str, content: Value) {
        self.write(
            &self.folder.join(name),
            format!("{:#}\n", self.stamped(content)).as_bytes(),
            false,
        );
    }

    pub fn event(&self, kind: &str, details: Value) {
        self.append(
            "events.jsonl",
            json!({"time": jiff::Timestamp::now().to_string(), "event": kind, "details": details}),
        );
    }

    pub fn charge(&self, service: &'static str, usage: Usage, cost: f64) {
        let mut record = self.record.lock();
        *record.metrics.entry(service).or_default() += usage;
        record.cost += cost;
    }

    pub fn charge_jev(&self, service: &'static str, usage: Usage) {
        self.charge(service, usage, usage.input_tokens as f64 * JEV_USD_PER_INPUT_TOKEN);
    }

    pub fn usage(&self, service: &str) -> Usage {
        self.record.lock().metrics.get(service).copied().unwrap_or_default()
    }

    /// Saves a state under `stem`, and returns the name of its screenshot.
    fn evidence(&self, stem: &str, snapshot: &Snapshot, image: Option<&Image>) -> Option<String> {
        let observation = json!({"title": snapshot.title, "url": snapshot.url, "app": snapshot.app, "elements": snapshot.elements});
        self.write(
            &self.folder.join(format!("{stem}.observation.json")),
            self.stamped(observation).to_string().as_bytes(),
            false,
        );
        let name = format!("{stem}.png");
        match image {
            Some(image) => {
                return self.write(&self.folder.join(&name), &image.bytes(), false).then_some(name);
            }
            None if snapshot.showed_secret => {
                self.warn(format!("{name} was not taken, because a secret was showing."))
            }
            None if !snapshot.elements.is_empty() => {
                self.warn(format!("{name} could not be captured."))
            }
            None => {}
        }
        None
    }

    /// One step's state afterwards is the next one's state before, or the final state.
    pub fn moment(&self, command: usize, moment: &Moment) {
        let number = self.record.lock().frames.len() + 1;
        let stem = format!("evidence/step-{number:03}-before");
        let screenshot = self.evidence(&stem, &moment.snapshot, moment.image.as_ref());
        moment.exchanges.iter().for_each(|exchange| self.event("jev", json!(exchange)));
        for step in &moment.steps {
            self.append(
                "steps.jsonl",
                json!({"turn": number, "command": command, "step": step, "evidence": stem}),
            );
        }
        let turn = json!({"command": command, "steps": moment.steps, "exchanges": moment.exchanges, "evidence": self.folder.join(stem)});
        let mut record = self.record.lock();
        record.frames.push(Frame::new(Some(command), moment, screenshot));
        record.turns.push(turn);
    }

    pub async fn final_state(&self, view: &mut View) -> Option<Arc<Snapshot>> {
        let snapshot = view
            .read()
            .await
            .inspect_err(|error| self.warn(format!("The final state could not be read: {error}")))
            .ok()?;
        let image = view.evidence(&snapshot).await;
        let screenshot = self.evidence("final", &snapshot, image.as_ref());
        let moment = Moment {
            snapshot: snapshot.clone(),
            image: None,
            exchanges: Vec::new(),
            steps: Vec::new(),
        };
        self.record.lock().last_frame = Some(Frame::new(None, &moment, screenshot));
        Some(snapshot)
    }

    pub fn judgement(&self, usage: Usage, exchanges: &[Exchange]) {
        self.charge_jev("eval", usage);
        exchanges.iter().for_each(|exchange| self.event("eval", json!(exchange)));
        self.record.lock().last_frame.iter_mut().for_each(|frame| frame.add_exchanges(exchanges));
    }

    /// The extra copies that were asked for.
    pub fn copy_out(&self, trace: Option<&Path>, screenshot: Option<&Path>) {
        if let Some(path) = trace {
            let turns = std::mem::take(&mut self.record.lock().turns);
            self.write(path, self.stamped(json!({"turns": turns})).to_string().as_bytes(), false);
        }
        match screenshot.map(|path| (path, std::fs::read(self.folder.join("final.png")))) {
            Some((path, Ok(png))) => drop(self.write(path, &png, false)),
            Some((path, Err(_))) => {
                self.warn(format!("There is no final screenshot to save as {}.", path.display()))
            }
            None => {}
        }
    }

    /// Writes `result.json` and the report. Returns the report's path and the result.
    pub fn finish(self, summary: Summary) -> Result<(PathBuf, Value)> {
        self.event(
            "end",
            json!({"status": summary.status, "code": summary.code, "reason": summary.reason}),
        );
        let Record { mut frames, last_frame, mut metrics, cost, warnings, .. } =
            std::mem::take(&mut *self.record.lock());
        let mut total = Usage::default();
        metrics.values().for_each(|usage| total += *usage);
        metrics.insert("total", total);
        let path = self.folder.join("report.html");
        let mut result = json!(summary);
        for (key, value) in [
            ("metrics", json!(metrics)),
            ("estimatedCostUsd", json!(cost)),
            ("warnings", json!(warnings)),
            ("report", json!(path)),
        ] {
            result[key] = value;
        }
        self.document("result.json", result.clone());
        frames.extend(last_frame);
        let mut frames = json!(frames);
        self.masker.json(&mut frames);
        let result = self.stamped(result);
        if !self.write(&path, report::render(&result, frames, &self.folder).as_bytes(), false) {
            return Err(fault!(Unavailable, "Cannot write {}. Check the disk.", path.display()));
        }
        Ok((path, result))
    }
}
