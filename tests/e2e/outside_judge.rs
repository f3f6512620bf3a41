//! Our reads of other people's pages, beside Chromium's own accessibility tree of the same moment.

use std::collections::BTreeMap;
use std::net::TcpStream;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, WebSocket, stream::MaybeTlsStream};

use crate::browser::users_browser;
use crate::support::checkout;
use crate::support::web_apps::{LOG_IN, WebApps};

/// Chromium's roles for controls, and those of ours that each may be.
const ROLES: [(&[&str], &[&str]); 12] = [
    (&["button", "DisclosureTriangle", "DisclosureTriangleGrouped"], &["AXButton"]),
    (&["link"], &["AXLink"]),
    (&["checkbox", "switch"], &["AXCheckBox"]),
    (&["radio"], &["AXRadioButton"]),
    (&["textbox", "spinbutton"], &["AXTextField", "AXTextArea", "AXSecureTextField"]),
    (&["searchbox"], &["AXSearchField"]),
    (&["combobox"], &["AXComboBox", "AXPopUpButton"]),
    (&["listbox"], &["AXList", "AXPopUpButton"]),
    (&["slider"], &["AXSlider"]),
    (&["tab"], &["AXTabButton"]),
    (&["option", "menuitem", "menuitemcheckbox", "menuitemradio"], &["AXMenuItem"]),
    (&["treeitem"], &["AXRow"]),
];
const IS_VISIBLE: &str = "function () {
    const { width, height } = this.getBoundingClientRect();
    const isSeen = (element) => element.checkVisibility({opacityProperty: true, visibilityProperty: true});
    return (isSeen(this) && width > 1 && height > 1) || [...(this.labels ?? [])].some(isSeen);
}";
/// Reads until two in a row are the same.
const SETTLED: &str = "(async () => {
    for (let before; ; await new Promise((done) => setTimeout(done, 400))) {
        const now = await tab.find({});
        if (now.some((it) => it.actions.length || 'value' in it) && JSON.stringify(now) == before) return now.filter((it) => it.role != 'AXStaticText').map(({context, url, value, options, ...rest}) => rest);
        before = JSON.stringify(now);
    }
})()";

struct DevTools(WebSocket<MaybeTlsStream<TcpStream>>);

impl DevTools {
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.0
            .send(json!({"id": 1, "method": method, "params": params}).to_string().into())
            .unwrap();
        loop {
            let mut message: Value =
                serde_json::from_slice(&self.0.read().unwrap().into_data()).unwrap();
            if message["id"] == 1 {
                return message["result"].take();
            }
        }
    }

    fn visible_controls(&mut self) -> Vec<Control> {
        let tree = self.call("Accessibility.getFullAXTree", json!({}));
        let mut controls = Vec::new();
        for node in tree["nodes"].as_array().unwrap().iter().filter(|node| node["ignored"] == false)
        {
            let Some(control) = Control::new(node) else { continue };
            let object =
                self.call("DOM.resolveNode", json!({"backendNodeId": node["backendDOMNodeId"]}));
            let request = json!({"objectId": object["object"]["objectId"], "functionDeclaration": IS_VISIBLE});
            if self.call("Runtime.callFunctionOn", request)["result"]["value"] == true {
                controls.push(control);
            }
        }
        controls
    }
}

struct Control {
    role: String,
    our_roles: &'static [&'static str],
    name: String,
    /// What our element must have, by its own keys.
    states: Vec<(&'static str, bool)>,
}

impl Control {
    fn new(node: &Value) -> Option<Self> {
        let role = node["role"]["value"].as_str()?;
        let (_, our_roles) = ROLES.iter().find(|(theirs, _)| theirs.contains(&role))?;
        let property = |name: &str| {
            let value = &node["properties"].as_array()?.iter().find(|it| it["name"] == name)?["value"]
                ["value"];
            Some(*value == true || *value == "true")
        };
        let states = [
            ("enabled", Some(property("disabled") != Some(true))),
            ("checked", property("checked").or(property("pressed"))),
            ("expanded", property("expanded")),
            ("selected", property("selected")),
            ("required", property("required").filter(|is_required| *is_required)),
        ];
        let states = states.into_iter().filter_map(|(key, state)| Some((key, state?))).collect();
        Some(Self {
            role: role.into(),
            our_roles,
            name: node["name"]["value"].as_str()?.into(),
            states,
        })
    }

    /// Letters and digits decide, since Chromium's names also have what style sheets add and change.
    /// Where it has no name, we may have guessed one.
    fn has_name(&self, ours: &Value) -> bool {
        let plain = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        plain(&self.name).is_empty()
            || plain(&self.name) == plain(ours["label"].as_str().unwrap_or_default())
    }

    fn has_role(&self, ours: &Value) -> bool {
        self.our_roles.iter().any(|role| ours["role"] == *role)
    }

    fn has_states(&self, ours: &Value) -> bool {
        self.states.iter().all(|(key, state)| (ours[key] == true) == *state)
    }

    fn why_missed(&self, ours: &[Value]) -> String {
        let reason =
            match ours.iter().filter(|it| self.has_name(it)).max_by_key(|it| self.has_role(it)) {
                Some(alike) if self.has_role(alike) => {
                    format!("ours has other states than {:?}", self.states)
                }
                Some(alike) if !self.name.is_empty() => {
                    format!("ours has the role {}", alike["role"])
                }
                _ => "we have none of that name".into(),
            };
        format!("{} {:?}: {reason}", self.role, self.name)
    }
}

#[test]
fn we_have_the_controls_that_chromium_has() {
    let apps = WebApps::new(&["django", "datasette", "streamlit"]);
    let (_browser, address) = users_browser(&apps.setup, "about:blank", true);
    let mut bot = apps.setup.clone().with("JEV_BROWSER", &address).start();
    bot.ok("let tab = await cua.getTab({url: 'about:blank'}); await tab.activate()");
    let socket = format!("ws://{address}/devtools/page/{}", bot.value("tab.id").as_str().unwrap());
    let mut devtools = DevTools(tungstenite::connect(socket).unwrap().0);
    let size = json!({"width": 1280, "height": 800, "deviceScaleFactor": 1, "mobile": false});
    devtools.call("Emulation.setDeviceMetricsOverride", size);
    let pages = std::fs::read(checkout("tests/fixtures/webapps/pages.json")).unwrap();
    let pages: BTreeMap<String, Vec<String>> = serde_json::from_slice(&pages).unwrap();
    let (mut count, mut misses) = (0, Vec::new());
    for (app, path) in
        pages.iter().flat_map(|(app, paths)| paths.iter().map(move |path| (app, path)))
    {
        bot.ok(&format!(
            "await tab.goto('{}'); globalThis.all = await {SETTLED}; undefined",
            apps.url(app, path)
        ));
        let mut ours = Vec::new();
        // The output of one call has a limit.
        while let Some(part) =
            bot.value("all.splice(0, 400)").as_array().filter(|it| !it.is_empty())
        {
            ours.extend(part.clone());
        }
        let mut theirs = devtools.visible_controls();
        count += theirs.len();
        // One with no name could take the place of any other.
        theirs.sort_by_key(|control| control.name.is_empty());
        for control in theirs {
            match ours.iter().position(|it| {
                control.has_role(it) && control.has_name(it) && control.has_states(it)
            }) {
                Some(at) => drop(ours.remove(at)),
                None => misses.push(format!("{app}{path} {}", control.why_missed(&ours))),
            }
        }
        if path == "/admin/login/" {
            bot.ok(LOG_IN);
        }
    }
    let page_count = pages.values().flatten().count();
    println!(
        "{} of {count} controls on {page_count} pages were missed:\n{}",
        misses.len(),
        misses.join("\n")
    );
    assert!(page_count >= 30 && count > 1000 && misses.len() * 200 <= count);
}
