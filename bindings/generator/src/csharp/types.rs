//! The enumerations, structs and constants.

use super::names::{camel, enum_member, is_enum, spell, xml};
use super::{block, file, lines, summary};
use crate::api::{Api, Item, Kind, Member, Role, Struct, Type, Value};
use crate::text::{Text, digits, pascal};

const HANDLE: &str = r#"/// <summary>Whether it names nothing, as the default value does.</summary>
public readonly bool IsNull => Bits == 0;

public readonly bool Equals(SELF other) => Bits == other.Bits;
public override readonly bool Equals(object obj) => obj is SELF other && Equals(other);
public override readonly int GetHashCode() => Bits.GetHashCode();
public override readonly string ToString() => $"SELF({Bits:x})";
public static bool operator ==(SELF left, SELF right) => left.Equals(right);
public static bool operator !=(SELF left, SELF right) => !left.Equals(right);"#;

pub fn types(api: &Api) -> String {
    file(&["System", "System.Runtime.InteropServices", "Talus.Native"], "Talus", |out| {
        for item in api.items() {
            match &item.kind {
                Kind::Alias(ty) if is_enum(api, &item.name) => write_enum(out, api, item, ty),
                Kind::Struct(record) => write_struct(out, api, item, record),
                _ => {}
            }
        }
        out.gap();
        summary(out, "The library's limits and special values.");
        block(out, "public static class Constants", |out| {
            api.items().for_each(|item| write_constant(out, api, item));
        });
    })
}

fn write_constant(out: &mut Text, api: &Api, item: &Item) {
    let Kind::Constant { ty, value } = &item.kind else { return };
    if !ty.named().is_some_and(|name| is_enum(api, name)) {
        let suffix = if *api.resolve(ty) == (Type::Float { bytes: 4 }) { "f" } else { "" };
        let (ty, name, value) = (spell(api, ty), pascal(&item.name), digits(*value));
        out.gap();
        summary(out, &xml(api, &item.doc, &[]));
        out.line(format!("public const {ty} {name} = {value}{suffix};"));
    }
}

fn write_enum(out: &mut Text, api: &Api, item: &Item, ty: &Type) {
    let values = || api.constants_of(&item.name).map(|(_, value)| value);
    // Each set of flags is named in the plural, and `Status` is no plural.
    let is_flags = item.name.ends_with('s')
        && values().all(|value| matches!(value, Value::Integer { value: 1.., .. }));
    out.gap();
    summary(out, &xml(api, &item.doc, &[]));
    if is_flags {
        out.line("[Flags]");
    }
    block(out, &format!("public enum {} : {}", item.name, spell(api, api.resolve(ty))), |out| {
        if is_flags {
            out.line("None = 0,");
        }
        for (constant, value) in api.constants_of(&item.name) {
            summary(out, &xml(api, &constant.doc, &[]));
            out.line(format!("{} = {},", enum_member(&item.name, &constant.name), digits(value)));
        }
    });
}

/// A field's C# members: name, declaration and offset. Only arrays of numbers can be `fixed`.
pub fn members(api: &Api, owner: &str, field: &Member) -> Vec<(String, String, u32)> {
    let mut name = pascal(&field.name);
    if name == owner {
        name += "Value";
    }
    match api.resolve(&field.ty) {
        Type::Array { of, length } if api.as_struct(of).is_some() => {
            let (ty, size) = (spell(api, of), api.layout(of).size);
            let element = |i| (format!("{name}{i}"), format!("{ty} {name}{i}"), i * size);
            (0..*length).map(element).collect()
        }
        Type::Array { of, length } => {
            let declaration = format!("fixed {} {name}[{length}]", spell(api, api.resolve(of)));
            vec![(name, declaration, 0)]
        }
        _ => vec![(name.clone(), format!("{} {name}", spell(api, &field.ty)), 0)],
    }
}

fn write_struct(out: &mut Text, api: &Api, item: &Item, record: &Struct) {
    let name = &item.name;
    let is_handle = record.role == Role::Handle;
    let base = if is_handle { format!(" : IEquatable<{name}>") } else { String::new() };
    out.gap();
    summary(out, &xml(api, &item.doc, &[]));
    out.line("[StructLayout(LayoutKind.Sequential)]");
    block(out, &format!("public unsafe partial struct {name}{base}"), |out| {
        for field in &record.fields {
            // A later version may give a reserved field a name and a use.
            let access = if field.name == "reserved" { "private" } else { "public" };
            summary(out, &xml(api, &field.doc, &[]));
            for (_, declaration, _) in members(api, name, field) {
                out.line(format!("{access} {declaration};"));
            }
        }
        if is_handle {
            out.gap();
            lines(out, &HANDLE.replace("SELF", name));
        } else if let Some(init) = api.init_of(name) {
            out.gap();
            summary(out, "The size and the defaults. Start from this, not from <c>new</c>.");
            block(out, &format!("public static {name} Defaults()"), |out| {
                out.line(format!("{name} def;"));
                out.line(format!("Calls.Check(Abi.{init}(&def, (uint)sizeof({name})));"));
                out.line("return def;");
            });
        } else if record.role == Role::Frozen {
            write_constructor(out, api, name, &record.fields);
        }
    });
}

fn write_constructor(out: &mut Text, api: &Api, name: &str, fields: &[Member]) {
    if fields.iter().any(|field| matches!(api.resolve(&field.ty), Type::Array { .. })) {
        return;
    }
    let parameter = |field: &Member| format!("{} {}", spell(api, &field.ty), camel(&field.name));
    let parameters: Vec<_> = fields.iter().map(parameter).collect();
    out.gap();
    block(out, &format!("public {name}({})", parameters.join(", ")), |out| {
        for field in fields {
            out.line(format!("{} = {};", members(api, name, field)[0].0, camel(&field.name)));
        }
    });
}
