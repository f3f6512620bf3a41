//! A scene for the scripted macOS driver.

use serde_json::{Value, json};

use super::{Bot, Setup, checkout, json_lines};

pub struct Mac {
    pub setup: Setup,
}

pub fn window(id: u64, title: &str, z_index: i64, [x, y, width, height]: [i64; 4]) -> Value {
    let bounds = json!({"x": x, "y": y, "width": width, "height": height});
    json!({"pid": 50, "window_id": id, "app_name": "Notes", "title": title, "is_on_screen": true, "layer": 0, "ignores_shortcuts": true, "z_index": z_index, "bounds": bounds})
}

/// An actionable element inside the window.
pub fn control(role: &str, title: &str, y: i64) -> Value {
    let actions =
        if role.contains("Text") { json!(["AXShowMenu", "AXConfirm"]) } else { json!(["AXPress"]) };
    json!({"role": role, "title": title, "depth": 1, "actions": actions, "frame": {"x": 120, "y": y, "w": 100, "h": 20}})
}

fn nodes() -> Value {
    let menu = |role, depth, title| json!({"role": role, "title": title, "depth": depth, "actions": ["AXCancel", "AXPress", "AXPick"]});
    let with = |mut node: Value, key: &str, value: Value| {
        node[key] = value;
        node
    };
    json!([
        {"role": "AXWindow", "title": "Trip", "depth": 0, "actions": ["AXRaise"]},
        control("AXTextField", "Name", 110),
        with(control("AXTextField", "Password", 140), "value", "•••".into()),
        with(control("AXTextArea", "", 170), "id", "First Text View".into()),
        with(with(control("AXCheckBox", "I agree", 200), "value", "0".into()), "selected", false.into()),
        control("AXButton", "Save", 230),
        {"role": "AXButton", "title": "Share", "depth": 1},
        {"role": "AXStaticText", "value": "Draft", "depth": 1},
        menu("AXMenuBar", 0, ""),
        menu("AXMenuBarItem", 1, "Apple"),
        menu("AXMenu", 2, ""),
        menu("AXMenuItem", 3, "Log Out Private Person…"),
        menu("AXMenuBarItem", 1, "File"),
        menu("AXMenu", 2, ""),
        menu("AXMenuItem", 3, "Save"),
        menu("AXMenuItem", 3, "Save As…"),
        {"role": "AXMenuItem", "title": "Revert", "depth": 3},
    ])
}

impl Mac {
    pub fn new(version: &str) -> Self {
        let setup = Setup::new()
            .with("CUA_DRIVER_BIN", checkout("tests/fixtures/mac/driver.py"))
            .with("MAC_DRIVER_VERSION", version);
        let setup = setup.clone().with("MAC_SCENE", setup.path(""));
        let scene = json!({
            "apps": [
                {"pid": 50, "name": "Notes", "bundle_id": "com.example.notes", "running": true, "windows": []},
                {"pid": 0, "name": "Mail", "bundle_id": "com.example.mail", "launch_path": "/Applications/Mail.app", "running": false},
            ],
            "windows": [window(7, "Trip", 1, [100, 100, 400, 300])],
            "nodes": nodes(),
            "scale": 2,
            "permissions": {"accessibility": true, "screen_recording": true, "direct_capture_verification": {"source": "permissions_grant"}},
            "clipboard": {"types": ["public.utf8-plain-text"], "text": "the user's own"},
            "replies": {},
        });
        std::fs::write(setup.path("scene.json"), scene.to_string()).unwrap();
        Self { setup }
    }

    /// A server whose `app` is the window.
    pub fn bot(&self) -> Bot {
        let mut bot = self.setup.start();
        bot.ok("let app = await cua.getApp('com.example.notes')");
        bot
    }

    pub fn scene(&self) -> Value {
        serde_json::from_slice(&std::fs::read(self.setup.path("scene.json")).unwrap()).unwrap()
    }

    pub fn change(&self, change: impl FnOnce(&mut Value)) {
        let mut scene = self.scene();
        change(&mut scene);
        std::fs::write(self.setup.path("scene.json"), scene.to_string()).unwrap();
    }

    /// Makes the next call of `tool` get this reply.
    pub fn reply(&self, tool: &str, is_error: bool, text: &str, data: Value) {
        let result = json!({"isError": is_error, "content": [{"type": "text", "text": text}], "structuredContent": data});
        self.change(|scene| scene["replies"][tool] = json!([result]));
    }

    /// The node with this value under `key`, in one of the scripted apps' windows.
    pub fn node(&self, key: &str, value: &str) -> Value {
        let scene = self.scene();
        let windows = scene["windows"].as_array().unwrap().iter();
        let mut nodes = windows.filter_map(|window| window["nodes"].as_array()).flatten();
        nodes
            .find(|node| node[key] == value)
            .unwrap_or_else(|| panic!("no {value} in {scene}"))
            .clone()
    }

    /// How long the calls so far would have taken on a Mac.
    pub fn simulated_ms(&self) -> u64 {
        json_lines(&self.setup.path("calls.jsonl"))
            .iter()
            .map(|call| call["ms"].as_u64().unwrap())
            .sum()
    }

    /// The arguments of each call of `tool`, with a token as its node's position. No call of any
    /// tool may have been flawed.
    pub fn calls(&self, tool: &str) -> Vec<Value> {
        let calls = json_lines(&self.setup.path("calls.jsonl"));
        assert_eq!(calls.iter().find(|call| !call["flaw"].is_null()), None);
        calls
            .into_iter()
            .filter(|call| call["tool"] == tool)
            .map(|mut call| {
                let mut arguments = call["arguments"].take();
                if let Some((_, position)) =
                    arguments["element_token"].as_str().and_then(|it| it.split_once(':'))
                {
                    arguments["element_token"] = position.parse::<u64>().unwrap().into();
                }
                arguments
            })
            .collect()
    }
}
