//! Each file includes what it uses. Compiled as one unit against the stand-ins, none would have to.

use std::collections::BTreeSet;

use crate::unreal::source::{Source, pattern};
use crate::unreal::stand_ins::EngineHeader;

pub fn faults(sources: &[Source], engine: &[EngineHeader]) -> Vec<String> {
    let theirs = engine.iter().flat_map(|it| it.names.iter().map(|name| (&**name, &*it.path)));
    let ours = sources.iter().filter(|source| source.is_header()).flat_map(|source| {
        let head = pattern!(r"(?m)^(?:enum )?(?:class|struct) (?:\w+_API )?(\w+)[^;{]*\{");
        head.captures_iter(&source.text).map(|found| (found.extract::<1>().1[0], source.name()))
    });
    let homes = Vec::from_iter(theirs.chain(ours));
    let mut faults = Vec::new();
    for source in sources {
        let mut fault = |text: String| faults.push(format!("{}: {text}", source.path));
        let (includes, generated) = (source.includes(), source.generated_header());
        for include in includes.iter().filter(|it| **it != generated && **it != "talus.hpp") {
            let is_ours = sources.iter().any(|other| other.name() == *include);
            if !is_ours && !engine.iter().any(|header| header.path == *include) {
                fault(format!("{include} is neither ours nor in headers.txt"));
            }
        }
        let is_reflected = !source.reflected().is_empty();
        if is_reflected && includes.last() != Some(&generated.as_str()) {
            fault(format!("its last include must be {generated}"));
        }
        if !is_reflected && includes.iter().any(|include| include.ends_with(".generated.h")) {
            fault("nothing in it is reflected, so it has no generated header".into());
        }
        let twin = source.name().replace(".cpp", ".h");
        let has_twin = !source.is_header() && sources.iter().any(|other| other.name() == twin);
        if has_twin && includes.first() != Some(&twin.as_str()) {
            fault(format!("its first include must be {twin}"));
        }

        let mut reached = BTreeSet::new();
        reach(source, sources, &mut reached);
        let code = pattern!(r#"(?s)/\*.*?\*/|//[^\n]*|"[^"\n]*""#).replace_all(&source.text, "");
        let words = BTreeSet::from_iter(code.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let is_declared = |name: &str| {
            let visible = sources.iter().filter(|other| reached.contains(other.name()));
            visible.flat_map(|other| other.text.lines()).any(|line| {
                line.strip_suffix(';')
                    .and_then(|it| it.split_once(' '))
                    .is_some_and(|it| it.1 == name)
            })
        };
        for (name, home) in homes.iter().filter(|(name, _)| words.contains(name)) {
            if !(reached.contains(home) || source.is_header() && is_declared(name)) {
                fault(format!("it uses {name}, and so must include {home}"));
            }
        }
    }
    faults
}

/// A file, and all that it includes through our own headers.
fn reach<'a>(source: &'a Source, sources: &'a [Source], reached: &mut BTreeSet<&'a str>) {
    reached.insert(source.name());
    for include in source.includes() {
        let ours = sources.iter().find(|other| other.name() == include);
        if reached.insert(include) {
            ours.into_iter().for_each(|header| reach(header, sources, reached));
        }
    }
}

#[test]
fn a_misplaced_generated_header_and_a_missing_include_are_found() {
    let text = "#include \"A.generated.h\"\n#include \"Actor.h\"\n\
                USTRUCT()\nstruct FA\n{\n\tGENERATED_BODY()\n\tFHit Hit;\n};\n";
    let header = |path: &str, name: &str| EngineHeader {
        path: path.into(),
        module: "Engine".into(),
        names: vec![name.into()],
    };
    let source = Source { path: "A.h".into(), text: text.into() };
    assert_eq!(
        faults(&[source], &[header("Actor.h", "AActor"), header("Hit.h", "FHit")]),
        [
            "A.h: its last include must be A.generated.h",
            "A.h: it uses FHit, and so must include Hit.h"
        ]
    );
}
