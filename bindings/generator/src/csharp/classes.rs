//! A class for each handle that must be let go of, and a struct for each that lives in a world.

use std::collections::BTreeMap;

use super::names::{self, enum_member, xml};
use super::{block, file, lines, methods, summary};
use crate::api::{Api, Item, Type};
use crate::signature::{self, Form, Lifetime, Signature};
use crate::text::Text;

const OWNER: &str = r#"internal SELF(SELFId id) : base(id.Bits) { }

/// <summary>The handle, for defs. It does not keep its object alive.</summary>
public SELFId Id => new SELFId { Bits = Bits };

public static implicit operator SELFId(SELF owner) => owner?.Id ?? default;

private protected override void Release(ulong bits) =>
    Abi.RELEASE(new SELFId { Bits = bits });"#;

const RETAIN: &str = r#"/// <summary>Adds a reference, and gives it an owner of its own.</summary>
public static SELF Retain(SELFId id)
{
    Calls.Check(Abi.RETAIN(id));
    return new SELF(id);
}"#;

const IN_WORLD: &str = r#"internal SELF(World world, SELFId id)
{
    World = world;
    Id = id;
}

public World World { get; }

/// <summary>The handle, as defs, hits and events hold it.</summary>
public SELFId Id { get; }

public static implicit operator SELFId(SELF value) => value.Id;

public bool Equals(SELF other) => Id == other.Id;
public override bool Equals(object obj) => obj is SELF other && Equals(other);
public override int GetHashCode() => Id.GetHashCode();
public override string ToString() => Id.ToString();
public static bool operator ==(SELF left, SELF right) => left.Equals(right);
public static bool operator !=(SELF left, SELF right) => !left.Equals(right);"#;

const EVENT: &str = "public event EventCallback KIND
{
    add => Add(EventKind.KIND, value);
    remove => Remove(EventKind.KIND, value);
}";

pub fn classes(api: &Api) -> String {
    let mut by_class: BTreeMap<String, Vec<Signature>> = BTreeMap::new();
    for function in signature::all(api) {
        by_class.entry(names::method(api, &function).class).or_default().push(function);
    }
    for (name, _, _) in handles(api) {
        by_class.entry(name.to_owned()).or_default();
    }
    file(&["System", "Talus.Native"], "Talus", |out| {
        for (name, functions) in &by_class {
            out.gap();
            match handles(api).find(|(class, ..)| class == name) {
                Some((_, handle, lifetime)) => {
                    summary(out, &xml(api, &handle.doc, &[]));
                    match lifetime {
                        Lifetime::InWorld => write_in_world(out, api, name, functions),
                        _ => write_owner(out, api, name, lifetime, functions),
                    }
                }
                None => {
                    let is_struct = api.find(name).is_some();
                    let kind = if is_struct { "partial struct" } else { "static partial class" };
                    block(out, &format!("public unsafe {kind} {name}"), |out| {
                        functions.iter().for_each(|function| methods::write(out, api, function));
                    });
                }
            }
        }
        write_events(out, api);
    })
}

/// Each with the name of its class or struct.
fn handles(api: &Api) -> impl Iterator<Item = (&str, &Item, Lifetime)> {
    api.structs().filter_map(|(item, _)| {
        let lifetime = signature::lifetime(api, &Type::Named(item.name.clone()))?;
        Some((item.name.strip_suffix("Id")?, item, lifetime))
    })
}

fn write_owner(out: &mut Text, api: &Api, name: &str, lifetime: Lifetime, functions: &[Signature]) {
    let end = if lifetime == Lifetime::Counted { "release" } else { "destroy" };
    let release = format!("talus_{}_{end}", name.to_lowercase());
    block(out, &format!("public sealed unsafe partial class {name} : Owner"), |out| {
        lines(out, &OWNER.replace("SELF", name).replace("RELEASE", &release));
        for function in functions.iter().filter(|function| function.item.name != release) {
            if function.verb == "retain" {
                out.gap();
                lines(out, &RETAIN.replace("SELF", name).replace("RETAIN", &function.item.name));
            } else {
                methods::write(out, api, function);
            }
        }
        let lives_in_this = |it: &(_, _, Lifetime)| name == "World" && it.2 == Lifetime::InWorld;
        for (part, _, _) in handles(api).filter(lives_in_this) {
            out.gap();
            summary(out, "Gives a handle of this world its methods. It checks nothing.");
            out.line(format!("public {part} Get({part}Id id) => new {part}(this, id);"));
        }
    });
}

fn write_in_world(out: &mut Text, api: &Api, name: &str, functions: &[Signature]) {
    let head = format!("public readonly unsafe partial struct {name} : IEquatable<{name}>");
    block(out, &head, |out| {
        lines(out, &IN_WORLD.replace("SELF", name));
        write_exists(out, api, functions);
        functions.iter().for_each(|function| methods::write(out, api, function));
    });
}

/// Asks the first function that only reads whether it finds the object.
fn write_exists(out: &mut Text, api: &Api, functions: &[Signature]) {
    let probe = |function: &Signature| {
        let [_, _, result] = function.parameters.as_slice() else { return None };
        let (declaration, arguments) = match result.form {
            Form::Out => (methods::blank(api, result.ty, "unused"), "&unused"),
            Form::List => ("uint unused = 0;".to_owned(), "null, 0, 0, &unused"),
            _ => return None,
        };
        let call = format!("Abi.{}(World, Id, {arguments})", function.item.name);
        function.verb.starts_with("get_").then_some((declaration, call))
    };
    let Some((declaration, call)) = functions.iter().find_map(probe) else { return };
    out.gap();
    summary(out, "Whether it and its world are still there.");
    block(out, "public bool Exists", |out| {
        block(out, "get", |out| {
            out.line("if (Id.IsNull || World.IsDisposed) return false;");
            out.line(declaration);
            out.line(format!("return Calls.Exists({call});"));
        });
    });
}

fn write_events(out: &mut Text, api: &Api) {
    out.gap();
    block(out, "public sealed partial class WorldEvents", |out| {
        for (kind, _) in api.constants_of("EventKind") {
            out.gap();
            summary(out, &xml(api, &kind.doc, &[]));
            lines(out, &EVENT.replace("KIND", &enum_member("EventKind", &kind.name)));
        }
    });
}
