//! What each thing of the ABI is called in C#, in code and in doc comments.

use crate::api::{Api, Item, Kind, Member, Type};
use crate::signature::{self, Lifetime, Signature};
use crate::text::pascal;

/// Those that a parameter could be called. cbindgen has already renamed the keywords of C.
const KEYWORDS: &str = "base byte checked decimal delegate event fixed in interface internal is \
                        lock null object out override params readonly ref sealed string";

/// Where the rule would read badly.
const RENAMED: [(&str, &str); 7] = [
    ("talus_events_get_filter", "GetEventFilter"),
    ("talus_events_get_impact_cues", "GetImpactCues"),
    ("talus_events_set_filter", "SetEventFilter"),
    ("talus_events_set_impact_cues", "SetImpactCues"),
    ("talus_gravity_at", "GravityAt"),
    ("talus_log_next", "NextWarning"),
    ("talus_rig_chain_apply", "ApplyChain"),
];

/// Nouns that are no object of the verb, and so stay in front of it.
const LEADING_NOUNS: [&str; 2] = ["debug", "query"];

/// Where a function lives in C#.
pub struct Method {
    pub class: String,
    pub name: String,
    /// Which parameters come from the instance, and how. A static method has none.
    pub implied: Vec<(usize, &'static str)>,
}

pub fn method(api: &Api, function: &Signature) -> Method {
    let (noun, verb) = (pascal(function.noun), pascal(function.verb));
    let (first, rest) = function.verb.split_once('_').unwrap_or((function.verb, ""));
    let with_noun = match LEADING_NOUNS.contains(&function.noun) {
        true => format!("{noun}{verb}"),
        false => format!("{}{noun}{}", pascal(first), pascal(rest)),
    };
    let has_type = [&noun, &format!("{noun}Id")].iter().any(|name| api.find(name).is_some());
    let (class, name, implied) = match function.subject() {
        Some(1)
            if signature::lifetime(api, function.parameters[1].ty) == Some(Lifetime::InWorld) =>
        {
            (noun, verb, vec![(0, "World"), (1, "Id")])
        }
        Some(subject) => (noun, verb, vec![(subject, "Id")]),
        None if function.takes_world() => ("World".to_owned(), with_noun, vec![(0, "Id")]),
        None if has_type && !is_enum(api, &noun) => (noun, verb, vec![]),
        None => ("Library".to_owned(), with_noun, vec![]),
    };
    let renamed = RENAMED.iter().find(|(c_name, _)| *c_name == function.item.name);
    Method { class, name: renamed.map_or(name, |(_, name)| (*name).to_owned()), implied }
}

pub fn camel(name: &str) -> String {
    let name = pascal(name);
    let name = name[..1].to_lowercase() + &name[1..];
    if KEYWORDS.split(' ').any(|word| word == name) { format!("@{name}") } else { name }
}

pub fn is_enum(api: &Api, alias: &str) -> bool {
    let is_integer = matches!(api.resolve(&Type::Named(alias.to_owned())), Type::Integer { .. });
    is_integer && api.constants_of(alias).next().is_some()
}

pub fn is_bool(ty: &Type) -> bool {
    matches!(ty, Type::Named(name) if name == "Bool")
}

/// Drops the leading words that repeat the enumeration's name: `RESPONSE_BLOCK` is `Block`.
pub fn enum_member(enumeration: &str, constant: &str) -> String {
    let (mut name, mut left) = (constant, enumeration);
    while let Some((word, rest)) = name.split_once('_')
        && let Some(shorter) = left.strip_prefix(&pascal(word))
        && rest.starts_with(char::is_alphabetic)
    {
        (name, left) = (rest, shorter);
    }
    pascal(name)
}

pub fn spell(api: &Api, ty: &Type) -> String {
    match ty {
        Type::Void => "void".to_owned(),
        Type::Char | Type::Integer { signed: false, bytes: 1 } => "byte".to_owned(),
        Type::Integer { signed: true, bytes: 1 } => "sbyte".to_owned(),
        Type::Integer { signed, bytes } => {
            let name = ["short", "int", "long"][bytes.ilog2() as usize - 1];
            format!("{}{name}", if *signed { "" } else { "u" })
        }
        Type::Float { .. } => crate::c::spell(ty),
        Type::Named(name) if is_bool(ty) || is_enum(api, name) || api.resolve(ty) == ty => {
            name.clone()
        }
        Type::Named(_) => spell(api, api.resolve(ty)),
        Type::Pointer { to: inner, .. } | Type::Array { of: inner, .. } => spell(api, inner) + "*",
    }
}

/// A doc comment as XML, with C# names for what it puts in backquotes.
pub fn xml(api: &Api, doc: &[String], parameters: &[Member]) -> String {
    let text = api.c_doc(doc).join(" ").replace('&', "&amp;").replace('<', "&lt;");
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned(),
        _ => format!("<c>{}</c>", translate(api, part, parameters)),
    };
    text.split('`').enumerate().map(part).collect()
}

fn translate(api: &Api, quoted: &str, parameters: &[Member]) -> String {
    let (head, field) = quoted.split_once('.').unwrap_or((quoted, ""));
    let is_named = |member: &Member| member.name == quoted;
    match api.items().find(|item| item.c_name() == head) {
        Some(item) if field.is_empty() => qualified(api, item),
        Some(item) => format!("{}.{}", item.name, pascal(field)),
        None if parameters.iter().any(is_named) => camel(quoted),
        None if api.structs().any(|(_, record)| record.fields.iter().any(is_named)) => {
            pascal(quoted)
        }
        None => quoted.to_owned(),
    }
}

fn qualified(api: &Api, item: &Item) -> String {
    match &item.kind {
        Kind::Constant { ty, .. } => match ty.named().filter(|name| is_enum(api, name)) {
            Some(name) => format!("{name}.{}", enum_member(name, &item.name)),
            None => format!("Constants.{}", pascal(&item.name)),
        },
        Kind::Function(_) => match signature::classify(item) {
            Ok(Some(function)) => {
                let Method { class, name, .. } = method(api, &function);
                format!("{class}.{name}")
            }
            _ if item.name == "talus_last_error" => "TalusException.Message".to_owned(),
            _ => item.name.clone(),
        },
        _ => item.name.clone(),
    }
}
