//! The checks that a runtime lays out each struct as the library does.

use super::types::members;
use super::{block, file, lines, summary};
use crate::api::{Api, Item};

const EXPECT: &str = r#"var faults = new List<string>();
void Expect(string what, long found, long expected)
{
    if (found != expected) faults.Add($"{what} is {found}, not {expected}");
}
void Size<T>(int size) where T : unmanaged
{
    Expect($"the size of {typeof(T).Name}", sizeof(T), size);
    Expect($"the marshalled size of {typeof(T).Name}", Marshal.SizeOf<T>(), size);
}
void At<T>(string field, int offset)
{
    Expect($"the offset of {typeof(T).Name}.{field}", (long)Marshal.OffsetOf<T>(field), offset);
}"#;

pub fn layout_checks(api: &Api) -> String {
    file(&["System.Collections.Generic", "System.Runtime.InteropServices"], "Talus.Tests", |out| {
        block(out, "internal static unsafe class LayoutChecks", |out| {
            summary(out, "Each size or offset that differs from the library's.");
            block(out, "public static List<string> Faults()", |out| {
                lines(out, EXPECT);
                for (Item { name, .. }, record) in api.structs() {
                    let layout = api.struct_layout(record);
                    out.gap();
                    out.line(format!("Size<{name}>({});", layout.size));
                    for (field, start) in record.fields.iter().zip(layout.offsets) {
                        for (member, _, offset) in members(api, name, field) {
                            out.line(format!("At<{name}>(\"{member}\", {});", start + offset));
                        }
                    }
                }
                out.line("return faults;");
            });
        });
    })
}
