//! Five real projects' collision settings. Expected responses are read from their files by other
//! means than the importer's.

use std::collections::BTreeMap;
use std::path::Path;

use super::helpers::*;
use super::settings::{import, import_unity, preset, responses, saved};

const UNREAL: [&str; 3] = ["GASShooter", "DReyeVR", "VRExpPluginExample"];
const UNITY: [&str; 2] = ["SanAndreasUnity", "daggerfall-unity"];
const ENGINE_CHANNELS: [&str; 8] = [
    "WorldStatic",
    "WorldDynamic",
    "Pawn",
    "Visibility",
    "Camera",
    "PhysicsBody",
    "Vehicle",
    "Destructible",
];

fn imported(path: &Path) -> Sim {
    let sim = Sim::new();
    ok!(talus_collision_load(sim.id, c_path(path).as_ptr()));
    sim
}

fn text(folder: &Path, name: &str) -> String {
    std::fs::read_to_string(folder.join(name)).unwrap()
}

/// The word after a key, in the exact form that the editor writes.
fn after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.split_once(key)?.1.split(['"', ',', ')']).next()
}

/// Checks every response of each profile on the lines with this sign, and counts the profiles.
fn check_profiles(sim: &Sim, ini: &str, sign: char) -> usize {
    let lines = |start: String| ini.lines().filter(move |line| line.starts_with(&start));
    let letter =
        |text: &str| after(text, "Response=ECR_").map_or('B', |word| word.as_bytes()[0] as char);
    let mut defaults = BTreeMap::from(ENGINE_CHANNELS.map(|name| (name, 'B')));
    for line in lines(format!("{sign}DefaultChannelResponses")) {
        let name = after(line, "Name=\"").unwrap();
        let number: u32 = after(line, "GameTraceChannel").unwrap().parse().unwrap();
        let def: ChannelDef = get!(talus_channel_get_def(sim.id, 13 + number));
        assert_eq!(channel(sim, name), 13 + number);
        assert_eq!(def.kind == CHANNEL_KIND_TRACE, line.contains("bTraceType=True"));
        defaults.insert(name, letter(line));
    }
    for line in lines(format!("{sign}Profiles")) {
        let name = after(line, "(Name=\"").unwrap();
        let edits = lines(format!("{sign}EditProfiles=(Name=\"{name}\""));
        let mut expected = defaults.clone();
        for custom in
            [line].into_iter().chain(edits).flat_map(|line| line.split("(Channel=\"").skip(1))
        {
            *expected.get_mut(after(custom, "").unwrap()).unwrap() =
                letter(custom.split(')').next().unwrap());
        }
        let channels = Vec::from_iter(expected.keys().copied());
        assert_eq!(
            responses(sim, name, &channels),
            String::from_iter(expected.values()),
            "{name} to {channels:?}"
        );
        let object_type = after(line, "ObjectTypeName=\"").filter(|name| !name.is_empty());
        assert_eq!(preset(sim, name).channel, channel(sim, object_type.unwrap_or("WorldStatic")));
        let modes = ["NoCollision", "QueryOnly", "PhysicsOnly", "QueryAndPhysics"];
        assert_eq!(
            after(line, "CollisionEnabled="),
            Some(modes[preset(sim, name).enabled as usize])
        );
    }
    lines(format!("{sign}Profiles")).count()
}

#[test]
fn unreal_projects_import_with_the_responses_in_their_files() {
    let Some(corpus) = corpus() else { return };
    for (project, profiles) in UNREAL.into_iter().zip([20, 19, 19]) {
        let folder = corpus.join("unreal").join(project);
        let sim = imported(&folder.join("DefaultEngine.ini"));
        assert_eq!(check_profiles(&sim, &text(&folder, "DefaultEngine.ini"), '+'), profiles);
    }
    assert!(logged("the object type of \"WaterBodyCollision\" is \"\""));
}

#[test]
fn our_table_of_unreals_own_profiles_is_what_projects_remove() {
    let Some(corpus) = corpus() else { return };
    let sim = Sim::new();
    import(&sim, b"[/Script/Engine.RendererSettings]\n");
    let ini = text(&corpus.join("unreal/GASShooter"), "DefaultEngine.ini");
    assert_eq!(check_profiles(&sim, &ini, '-'), 18);
}

#[test]
fn unity_projects_import_with_the_bits_of_their_matrices() {
    let Some(corpus) = corpus() else { return };
    for (project, count) in UNITY.into_iter().zip([12, 18]) {
        let folder = corpus.join("unity").join(project);
        let (matrix, tags) =
            (text(&folder, "DynamicsManager.asset"), text(&folder, "TagManager.asset"));
        let digits = matrix.split_once("m_LayerCollisionMatrix: ").unwrap().1;
        let entries = tags.split_once("layers:").unwrap().1.lines().skip(1).take(32);
        let (numbers, names): (Vec<usize>, Vec<&str>) = entries
            .map(|line| line[3..].trim())
            .enumerate()
            .filter(|(_, name)| !name.is_empty())
            .unzip();
        let sim = imported(&folder.join("TagManager.asset"));
        for (&number, name) in numbers.iter().zip(&names) {
            let row = u32::from_str_radix(&digits[8 * number..][..8], 16).unwrap().swap_bytes();
            let expected =
                numbers.iter().map(|other| if row >> other & 1 != 0 { 'B' } else { 'I' });
            assert_eq!(responses(&sim, name, &names), String::from_iter(expected), "{name}");
            assert_eq!(preset(&sim, name).channel, channel(&sim, name));
        }
        assert_eq!(names.len(), count);
    }
}

#[test]
fn every_project_survives_a_round_trip_through_toml() {
    let Some(corpus) = corpus() else { return };
    let folders = UNREAL
        .map(|name| format!("unreal/{name}"))
        .into_iter()
        .chain(UNITY.map(|name| format!("unity/{name}")));
    for folder in folders {
        let (first, second) = (imported(&corpus.join(folder)), Sim::new());
        import(&second, saved(&first).as_bytes());
        assert_eq!(saved(&second), saved(&first));
        for id in list!(talus_world_get_presets(first.id) -> PresetId) {
            let name = String::from_utf8(bytes_of!(talus_preset_get_name(first.id, id))).unwrap();
            assert_eq!(preset(&second, &name), preset(&first, &name), "{name}");
        }
    }
}

/// The same file in other encodings, and as people edit it.
fn as_people_save(text: &str, comment: &str, respaced: String) -> Vec<Vec<u8>> {
    let each_line = |edit: &dyn Fn(&str) -> String| String::from_iter(text.lines().map(edit));
    let edits = [
        text.to_uppercase(),
        text.to_lowercase(),
        each_line(&|line| format!("  {line} \t\n\n")),
        each_line(&|line| format!("{comment} {line}\n{line}  {comment} a note\n")),
        respaced,
    ];
    encodings(text).into_iter().chain(edits.map(String::into_bytes)).collect()
}

fn sorted_lines(sim: &Sim) -> Vec<String> {
    let mut lines = Vec::from_iter(saved(sim).lines().map(str::to_lowercase));
    lines.sort();
    lines
}

#[test]
fn projects_import_the_same_however_they_were_saved() {
    let Some(corpus) = corpus() else { return };
    for folder in UNREAL.map(|name| corpus.join("unreal").join(name)) {
        let (ini, expected) =
            (text(&folder, "DefaultEngine.ini"), sorted_lines(&imported(&folder)));
        let respaced =
            ini.replace('=', " = ").replace(',', " , ").replace('(', "( ").replace("\n+", "\n+ ");
        for bytes in as_people_save(&ini, ";", respaced) {
            let sim = Sim::new();
            import(&sim, &bytes);
            assert_eq!(sorted_lines(&sim), expected);
        }
    }
    for folder in UNITY.map(|name| corpus.join("unity").join(name)) {
        let [matrices, layers] = ["DynamicsManager.asset", "TagManager.asset"].map(|name| {
            let yaml = text(&folder, name);
            as_people_save(
                &yaml,
                "#",
                yaml.replace(": ", " :   ").replace("- ", "-\t").replace("\t\n", "\n"),
            )
        });
        for (matrix, layers) in matrices.iter().zip(&layers) {
            let sim = Sim::new();
            import_unity(&sim, matrix, layers);
            assert_eq!(sorted_lines(&sim), sorted_lines(&imported(&folder)));
        }
    }
}
