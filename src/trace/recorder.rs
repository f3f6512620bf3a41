//! Writing a run's files.

use std::fs::{DirBuilder, OpenOptions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::report::{self, Frame};
use super::summary::Summary;
use crate::command::Delivery;
use crate::event::{Event, Evidence, Listener, Turn};
use crate::failure::{Result, fault};
use crate::jev::{Consultation, Usage};
use crate::sync::Lock;
use crate::ui::{Maskable, Masker};

/// Raise it when a field is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;
/// The exit status of a run that passed, but whose record could not be written. It is not 1, which
/// would say that it never began, and invite sending its steps again.
pub const UNRECORDED: u8 = 2;
/// The fields of a serialised command that hold text of its caller's.
const COMMAND_TEXTS: [&str; 7] = ["literal", "setOptions", "url", "goto", "name", "text", "input"];
/// TypeSafe's list price. Output is free.
const JEV_USD_PER_INPUT_TOKEN: f64 = 0.042 / 1e6;

pub struct Recorder {
    folder: PathBuf,
    masker: Masker,
    record: Lock<Record>,
}

/// What a finished record comes to.
pub struct Written {
    /// `None` if it could not be written.
    pub report: Option<PathBuf>,
    /// The content of `result.json`.
    pub result: Value,
    pub usage: Usage,
    pub cost: f64,
    pub warnings: Vec<String>,
}

#[derive(Default)]
struct Record {
    /// The position of the command that is being worked on.
    command: usize,
    frames: Vec<Frame>,
    /// What `--trace` writes.
    turns: Vec<Value>,
    last_frame: Option<Frame>,
    metrics: IndexMap<&'static str, Usage>,
    cost: f64,
    warnings: Vec<String>,
    downloads: Vec<PathBuf>,
    /// Some file could not be written.
    has_gaps: bool,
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

    /// `content` with the format's version first. Its outside text must already be masked.
    fn stamped(&self, mut content: Value) -> Value {
        self.masker.recheck(&mut content);
        if let Value::Object(fields) = &mut content {
            fields.shift_insert(0, "version".into(), FORMAT_VERSION.into());
        }
        content
    }

    pub fn has_gaps(&self) -> bool {
        self.record.lock().has_gaps
    }

    /// A file that cannot be written is a warning: the run itself goes on.
    fn write(&self, path: &Path, bytes: &[u8], append: bool) -> bool {
        let mut options = OpenOptions::new();
        options.create(true).write(true).append(append).truncate(!append).mode(0o600);
        let written = options.open(path).and_then(|mut file| {
            if file.metadata()?.is_file() {
                file.set_permissions(PermissionsExt::from_mode(0o600))?;
            }
            // Half a line or half a document would make the rest unreadable.
            let length = file.metadata()?.len();
            file.write_all(bytes).inspect_err(|_| drop(file.set_len(length)))
        });
        if let Err(error) = &written {
            self.record.lock().has_gaps = true;
            self.warn(format!("Cannot write {}: {error}.", path.display()));
        }
        written.is_ok()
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

    fn charge_for(&self, service: &'static str, consultation: &Consultation) {
        let Consultation { usage, chat_usage, chat_cost, .. } = *consultation;
        self.charge(service, usage, usage.input_tokens as f64 * JEV_USD_PER_INPUT_TOKEN);
        if chat_usage.requests > 0 {
            self.charge("chooser", chat_usage, chat_cost);
        }
    }

    pub fn usage(&self, service: &str) -> Usage {
        self.record.lock().metrics.get(service).copied().unwrap_or_default()
    }

    /// Saves a state under `stem`, and returns the name of its screenshot.
    fn evidence(&self, stem: &str, Turn { snapshot, evidence, .. }: &Turn) -> Option<String> {
        let observation = json!({"title": snapshot.title, "url": snapshot.url, "app": snapshot.app, "elements": snapshot.elements});
        self.write(
            &self.folder.join(format!("{stem}.observation.json")),
            self.stamped(observation).to_string().as_bytes(),
            false,
        );
        let name = format!("{stem}.png");
        match evidence {
            Evidence::Taken(image) => {
                return self.write(&self.folder.join(&name), &image.bytes(), false).then_some(name);
            }
            Evidence::Withheld => {
                self.warn(format!("{name} was not taken, because a secret was showing."))
            }
            Evidence::Missing if !snapshot.elements.is_empty() => {
                self.warn(format!("{name} could not be captured."))
            }
            Evidence::Missing => {}
        }
        None
    }

    /// One step's state afterwards is the next one's state before, or the final state.
    fn record_turn(&self, turn: &Turn) {
        let exchanges = &turn.consultation.exchanges;
        self.charge_for("jev", &turn.consultation);
        let command = self.record.lock().command;
        let number = self.record.lock().frames.len() + 1;
        let stem = format!("evidence/step-{number:03}-before");
        let screenshot = self.evidence(&stem, turn);
        for exchange in exchanges {
            self.event("jev", json!(exchange));
        }
        for step in &turn.steps {
            self.append(
                "steps.jsonl",
                json!({"turn": number, "command": command, "step": step, "evidence": stem}),
            );
        }
        let traced = json!({"command": command, "steps": turn.steps, "exchanges": exchanges, "evidence": self.folder.join(stem)});
        let mut record = self.record.lock();
        record.frames.push(Frame::new(Some(command), turn, screenshot));
        record.turns.push(traced);
    }

    pub fn final_state(&self, look: &Result<Turn>) {
        match look {
            Ok(turn) => {
                let screenshot = self.evidence("final", turn);
                self.record.lock().last_frame = Some(Frame::new(None, turn, screenshot));
            }
            Err(failure) => self.warn(format!("The final state could not be read: {failure}")),
        }
    }

    pub fn judgement(&self, consultation: &Consultation) {
        self.charge_for("eval", consultation);
        for exchange in &consultation.exchanges {
            self.event("eval", json!(exchange));
        }
        if let Some(frame) = &mut self.record.lock().last_frame {
            frame.add_consultation(consultation);
        }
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

    /// Writes `result.json` and the report. If the disk is full, the result is still returned.
    pub fn finish(&self, summary: &Summary) -> Written {
        self.event(
            "end",
            json!({"status": summary.status, "code": summary.code, "reason": summary.reason}),
        );
        let path = self.folder.join("report.html");
        let (frames, usage, cost) = {
            let record = &mut *self.record.lock();
            let mut total = Usage::default();
            record.metrics.values().for_each(|usage| total += *usage);
            record.metrics.insert("total", total);
            let frames: Vec<_> = record.frames.drain(..).chain(record.last_frame.take()).collect();
            (frames, total, record.cost)
        };
        let mut frames = json!(frames);
        self.masker.recheck(&mut frames);
        let page = report::render(&self.result(summary, Some(&path)), frames, &self.folder);
        let report = self.write(&path, page.as_bytes(), false).then_some(path);
        let result = self.result(summary, report.as_deref());
        self.write(&self.folder.join("result.json"), format!("{result:#}\n").as_bytes(), false);
        let warnings = self.record.lock().warnings.clone();
        Written { result: self.result(summary, report.as_deref()), report, usage, cost, warnings }
    }

    fn result(&self, summary: &Summary, report: Option<&Path>) -> Value {
        let record = self.record.lock();
        let mut result = json!(summary);
        result["metrics"] = json!(record.metrics);
        result["estimatedCostUsd"] = json!(record.cost);
        result["warnings"] = json!(record.warnings);
        if record.has_gaps && summary.exit_code == Some(0) {
            result["exitCode"] = UNRECORDED.into();
        }
        // A path is ours, whatever it has in common with a secret.
        let mut result = self.stamped(result);
        result["downloads"] = record.downloads.iter().map(|path| path.to_string_lossy()).collect();
        result["report"] = report.map(Path::to_string_lossy).into();
        result
    }

    /// Masks the text that a command's caller gave it.
    fn mask_command(&self, command: &mut Value) {
        for (key, value) in command.as_object_mut().into_iter().flatten() {
            match COMMAND_TEXTS.contains(&key.as_str()) {
                true => value.mask(&self.masker),
                false => self.mask_command(value),
            }
        }
    }
}

impl Listener for Recorder {
    fn hear(&self, event: Event<'_>) {
        match event {
            Event::GoalStarted { position, .. } => self.record.lock().command = position,
            Event::Turn(turn) => self.record_turn(turn),
            Event::Delivered { command, delivery, .. } => {
                let mut command = json!(command);
                self.mask_command(&mut command);
                let details = match delivery {
                    Delivery::Sent(receipt) => json!({"command": command, "receipt": receipt}),
                    Delivery::NotSent(why) => json!({"command": command, "refusal": why.message}),
                };
                self.event("command", details);
            }
            Event::Notice(notice) => self.event("notice", notice.into()),
            Event::Downloaded(path) => self.record.lock().downloads.push(path.into()),
        }
    }

    fn wants_images(&self) -> bool {
        true
    }
}
