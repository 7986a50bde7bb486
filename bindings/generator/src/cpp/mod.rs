//! The repetitive part of `talus.hpp`.

mod classes;
mod method;
mod types;

use crate::api::Api;
use crate::text::{NOTICE, Text};

const WIDTH: usize = 100;

pub fn outputs(api: &Api) -> [(&'static str, String); 3] {
    let methods = method::all(api);
    [
        ("include/talus/types.g.hpp", types::header(api)),
        ("include/talus/classes.g.hpp", classes::declarations(api, &methods)),
        ("include/talus/calls.g.hpp", classes::definitions(&methods)),
    ]
}

fn header(name: &str, about: &str, includes: &[&str], body: impl FnOnce(&mut Text)) -> String {
    let mut out = Text::default();
    let guard = format!("TALUS_{}_G_HPP", name.to_uppercase());
    out.line(format!("// {NOTICE}\n// {about}\n\n#ifndef {guard}\n#define {guard}\n"));
    includes.iter().for_each(|include| out.line(format!("#include {include}")));
    out.gap();
    body(&mut out);
    out.gap();
    out.line("#endif");
    out.finish()
}

fn in_namespace(out: &mut Text, body: impl FnOnce(&mut Text)) {
    out.line("namespace talus {\n");
    body(out);
    out.gap();
    out.line("} // namespace talus");
}

/// `head(a, b, c` and then `tail`, on as few lines as fit at one level of indentation.
fn list(out: &mut Text, head: &str, items: &[String], tail: &str) {
    let fits = |line: &str| line.len() + 4 <= WIDTH;
    let whole = format!("{head}({}{tail}", items.join(", "));
    if fits(&whole) || items.is_empty() {
        return out.line(whole);
    }
    out.line(format!("{head}("));
    let mut line = "   ".to_owned();
    for item in (items.join(",\n") + tail).lines() {
        if !fits(&format!("{line} {item}")) {
            out.line(std::mem::replace(&mut line, "   ".to_owned()));
        }
        line = format!("{line} {item}");
    }
    out.line(line);
}
