//! TypeScript declarations of Rust types. Tests compare them with the files that are committed.

use ts_rs::{Config, TS};

pub fn declaration<T: TS>() -> String {
    let config = Config::new().with_large_int("number");
    let text = format!("{}{}", T::docs().unwrap_or_default(), T::decl(&config));
    format!("\n{}\n", laid_out(&text))
}

/// Puts each field and each comment on a line of its own.
fn laid_out(declaration: &str) -> String {
    let compact =
        declaration.replace("/**\n * ", "/** ").replace("\n */", " */").replace("\n * ", " ");
    if compact.contains("} | {") {
        return compact.replace(" | {", "\n  | {").replace("= {", "=\n  | {").replace(", }", " }");
    }
    let Some((head, rest)) = compact.split_once("= { ") else { return compact };
    let Some((body, tail)) = rest.rsplit_once(", }") else { return compact };
    let starts_field = fancy_regex::Regex::new(r", (?=\w+\??: |\n)|\n").expect("it is valid");
    let lines = starts_field.split(body).flatten().filter(|line| !line.is_empty());
    let end = |line: &str| if line.ends_with("*/") { "" } else { ";" };
    let body: String = lines.map(|line| format!("  {line}{}\n", end(line))).collect();
    format!("{head}= {{\n{body}}}{tail}")
}

/// The declarations of these types, in order.
macro_rules! declare {
    ($($type:ty),+ $(,)?) => {
        [$($crate::declarations::declaration::<$type>()),+].concat()
    };
}

pub(crate) use declare;
