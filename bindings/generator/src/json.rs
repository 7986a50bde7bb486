//! `api.json`: the ABI for programs to read. Types are spelled as in C.

use serde_json::{Map, Value as Json, json};

use crate::api::{Api, Item, Kind, Member, Role, Value};
use crate::c::spell;
use crate::text::NOTICE;

pub fn description(api: &Api) -> String {
    let mut lists = Map::new();
    for chapter in &api.chapters {
        for item in &chapter.items {
            let (list, mut entry) = entry(api, item);
            entry["name"] = item.c_name().into();
            entry["chapter"] = chapter.title.as_str().into();
            entry["doc"] = doc(api, &item.doc);
            if let Json::Array(list) = lists.entry(list).or_insert(json!([])) {
                list.push(entry);
            }
        }
    }
    lists.insert("about".to_owned(), NOTICE.into());
    format!("{:#}\n", Json::Object(lists))
}

fn doc(api: &Api, lines: &[String]) -> Json {
    api.c_doc(lines).join("\n").into()
}

fn entry(api: &Api, item: &Item) -> (&'static str, Json) {
    match &item.kind {
        Kind::Constant { ty, value } => {
            let value = match *value {
                Value::Integer { value, .. } => json!(value),
                Value::Float(value) => json!(value),
            };
            ("constants", json!({ "type": spell(ty), "value": value }))
        }
        Kind::Alias(ty) => ("aliases", json!({ "type": spell(ty) })),
        Kind::Struct(record) => {
            let layout = api.struct_layout(record);
            let field = |(field, offset): (&Member, &u32)| {
                json!({
                    "name": field.name,
                    "type": spell(&field.ty),
                    "offset": offset,
                    "size": api.layout(&field.ty).size,
                    "doc": doc(api, &field.doc),
                })
            };
            let fields: Json = record.fields.iter().zip(&layout.offsets).map(field).collect();
            let role = match record.role {
                Role::Handle => "handle",
                Role::Frozen => "frozen",
                Role::Growable => "growable",
            };
            let (size, align, init) = (layout.size, layout.align, api.init_of(&item.name));
            let entry = json!({
                "role": role, "size": size, "align": align, "init": init, "fields": fields,
            });
            ("structs", entry)
        }
        Kind::Function(function) => {
            let parameter = |p: &Member| json!({ "name": p.name, "type": spell(&p.ty) });
            let parameters: Json = function.parameters.iter().map(parameter).collect();
            ("functions", json!({ "parameters": parameters, "returns": spell(&function.returns) }))
        }
    }
}
