//! All the text that a tab draws, including what a read leaves out: behind a dialog, under an
//! `aria-label`, or in a style.

use std::collections::HashSet;

use futures::future::try_join_all;
use serde::Deserialize;
use serde_json::json;

use super::session::Session;
use crate::failure::Result;

/// Attributes that may be drawn as text.
const DRAWN_ATTRIBUTES: [&str; 3] = ["placeholder", "alt", "label"];

/// A position in [`Layout::strings`], or -1.
type Text = isize;

#[derive(Deserialize)]
struct Layout {
    documents: Vec<Document>,
    strings: Vec<String>,
}

#[derive(Deserialize)]
struct Document {
    nodes: Nodes,
    layout: Boxes,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Nodes {
    /// Names and values in turn.
    attributes: Vec<Vec<Text>>,
    input_value: Sparse,
    text_value: Sparse,
}

#[derive(Default, Deserialize)]
struct Sparse {
    index: Vec<usize>,
    value: Vec<Text>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Boxes {
    node_index: Vec<usize>,
    text: Vec<Text>,
}

pub async fn drawn_text(session: &Session) -> Result<Vec<String>> {
    let mut sessions: Vec<_> = session.page.borrow().frame_sessions.values().cloned().collect();
    sessions.push(session.id.clone());
    let layouts = sessions.iter().map(|id| {
        session.call::<Layout>(id, "DOMSnapshot.captureSnapshot", json!({"computedStyles": []}))
    });
    Ok(try_join_all(layouts).await?.iter().flat_map(Layout::texts).collect())
}

impl Layout {
    fn string(&self, text: Text) -> &str {
        usize::try_from(text).ok().and_then(|at| self.strings.get(at)).map_or("", String::as_str)
    }

    fn texts(&self) -> Vec<String> {
        let mut texts = Vec::new();
        for Document { nodes, layout } in &self.documents {
            // Markup may split a secret, and may be all that sets a short one apart.
            let pieces: Vec<_> = layout.text.iter().map(|text| self.string(*text)).collect();
            texts.extend([pieces.concat(), pieces.join(" ")]);
            let attributes = |node: usize| {
                let pairs =
                    nodes.attributes.get(node).map_or(&[][..], Vec::as_slice).as_chunks().0.iter();
                pairs.map(|&[name, value]| (self.string(name), self.string(value)))
            };
            let drawn: HashSet<_> = layout.node_index.iter().collect();
            for node in &drawn {
                let shown = attributes(**node).filter(|(name, _)| DRAWN_ATTRIBUTES.contains(name));
                texts.extend(shown.map(|(_, value)| value.to_owned()));
            }
            for Sparse { index, value } in [&nodes.input_value, &nodes.text_value] {
                let is_legible = |node: &usize| {
                    let hides = |(name, kind): (&str, &str)| {
                        name == "type" && kind.eq_ignore_ascii_case("password")
                    };
                    drawn.contains(node) && !attributes(*node).any(hides)
                };
                let values = index.iter().zip(value).filter(|(node, _)| is_legible(node));
                texts.extend(values.map(|(_, value)| self.string(*value).to_owned()));
            }
        }
        texts
    }
}
