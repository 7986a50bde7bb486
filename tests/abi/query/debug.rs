//! Debug lines and explanations.

use std::ffi::c_char;

use super::helpers::*;
use crate::support::*;

fn text(call: impl Fn(*mut c_char, u32, *mut u32) -> Status) -> String {
    let mut length = 0;
    refused!(call(null_mut(), 0, &mut length), STATUS_BUFFER_TOO_SMALL);
    let mut bytes = vec![0u8; length as usize + 1];
    ok!(call(bytes.as_mut_ptr().cast(), length + 1, &mut length));
    String::from_utf8_lossy(&bytes[..length as usize]).into_owned()
}

#[track_caller]
fn says(text: String, phrase: &str) {
    assert!(text.contains(phrase), "{text:?} lacks {phrase:?}");
}

fn explain(sim: &Sim, a: BodyId, b: BodyId) -> String {
    text(|buffer, room, length| unsafe {
        talus_debug_explain_pair(sim.id, a, b, buffer, room, length)
    })
}

#[test]
fn explain_says_why_two_bodies_collide_or_not() {
    let sim = Sim::new();
    let (floor, body) = (sim.floor(), sim.add_as("Pawn", dynamic(cube()), at(0.0, 2.5, 0.0)));
    let why = || explain(&sim, body, floor);
    assert_eq!(
        why(),
        "They collide. There are no hit events: neither asks for them. The first is Pawn (preset Pawn) and answers Block to WorldStatic; the second is WorldStatic and answers Block to Pawn.\nThey are now 2.000 m apart."
    );
    sim.edit(body, |def| def.notify_hit = NOTIFY_YES);
    says(why(), "Hits are reported");
    sim.set_mutual_events(1);
    says(why(), "both must ask");
    sim.edit(body, |def| def.simulate = 0);
    says(why(), "neither is dynamic");
    sim.set_collision_enabled(floor, COLLISION_QUERY_ONLY);
    says(why(), "the second is set to Query Only");
    sim.respond(floor, CHANNEL_PAWN, RESPONSE_IGNORE);
    says(why(), "answers Ignore to Pawn");
    ok!(talus_body_set_ignored(sim.id, body, floor, 1));
    says(why(), "set to ignore each other");
    sim.edit(body, |def| (def.parent, def.auto_weld) = (floor, 1));
    says(why(), "welded");
    sim.edit(body, |def| def.enabled = 0);
    says(why(), "the first is disabled");
    says(
        explain(&sim, floor, sim.add(BodyDef::default(), Pose::default())),
        "the second has no colliders",
    );
    let [low, high] = [2, 5].map(|dominance| {
        sim.add(BodyDef { dominance, ..dynamic(cube()) }, at(9.0, dominance as f32, 0.0))
    });
    says(explain(&sim, low, high), "the second has the higher dominance");
}

#[test]
fn explain_says_why_an_overlap_is_not_reported() {
    let sim = Sim::new();
    let trigger = sim.add_as("Trigger", fixed(cube()), at(0.0, 0.0, 0.0));
    let body = sim.add(fixed(cube()), at(0.75, 0.0, 0.0));
    let why = || explain(&sim, trigger, body);
    says(why(), "trigger_on_static");
    sim.edit(trigger, |def| def.trigger_on_static = 1);
    says(why(), "their overlaps are reported");
    says(why(), "0.250 m inside each other");
    [trigger, body].iter().for_each(|&side| sim.edit(side, |def| def.notify_overlap = NOTIFY_NO));
    says(why(), "neither asks");
    sim.edit(body, |def| def.generate_overlap_events = 0);
    says(why(), "the second has generate_overlap_events off");
    sim.set_mutual_events(1);
    says(why(), "both must answer Overlap");
    sim.set_collision_enabled(body, COLLISION_PHYSICS_ONLY);
    says(why(), "the second is set to Physics Only");
    let def =
        ColliderDef { shape: cube(), preset: sim.preset("VehicleWheel"), ..Default::default() };
    let _: ColliderId = get!(talus_collider_create(sim.id, body, &def));
    says(why(), "Shape 0 with shape 1: They pass through each other: their result is Ignore");
}

#[test]
fn explain_says_why_a_trace_missed() {
    let sim = Sim::new();
    let body = sim.add(BodyDef { mask_filter: 6, owner: 3, ..fixed(cube()) }, at(5.0, 0.0, 0.0));
    let (probe, plain, blank) =
        (ball_probe(0.0, Vector::ZERO, Vector::X), QueryFilter::default(), Ignore::default());
    let why = |probe: Probe, filter: QueryFilter, ignored: Ignore| {
        text(|buffer, room, length| unsafe {
            talus_debug_explain_trace(
                sim.id,
                &probe,
                &filter,
                &ignored,
                1,
                ignored.size,
                body,
                buffer,
                room,
                length,
            )
        })
    };
    assert_eq!(why(probe, plain, blank), "The trace hits it at 4.500 m, as Block.");
    says(why(probe, in_mode(QUERY_MODE_ANY), blank), "hits it at 4.500 m");
    says(why(Probe { distance: 4.0, ..probe }, plain, blank), "only 4.000 m long");
    says(
        why(Probe { direction: v(0.0, 1.0, 0.0), ..probe }, plain, blank),
        "not in the trace's path",
    );
    says(
        why(Probe { radius: 5.0, ..probe }, QueryFilter { skip_inside: 1, ..plain }, blank),
        "skip_inside",
    );
    says(why(probe, QueryFilter { mask_filter: 3, ..plain }, blank), "bits 0x02");
    says(why(probe, plain, Ignore { body, ..blank }), "it is on the ignore list");
    says(why(probe, plain, Ignore { family: body, ..blank }), "its family");
    says(why(probe, plain, Ignore { owner: 3, ..blank }), "its owner");
    let pawns = QueryFilter { by: QUERY_BY_OBJECT_TYPES, object_types: 1 << CHANNEL_PAWN, ..plain };
    says(why(probe, pawns, blank), "WorldStatic, a type that the trace ignores");
    let screen = sim.add_as("Pawn", BodyDef { user_data: 8, ..fixed(cube()) }, at(2.0, 0.0, 0.0));
    says(
        why(probe, plain, blank),
        "stops at 1.500 m, on a body of type Pawn (preset Pawn) with user data 8",
    );
    says(why(probe, QueryFilter { only_body: screen, ..plain }, blank), "only_body");
    sim.respond(body, CHANNEL_VISIBILITY, RESPONSE_OVERLAP);
    says(why(probe, in_mode(QUERY_MODE_FIRST_BLOCK), blank), "takes only Blocks");
    sim.respond(body, CHANNEL_VISIBILITY, RESPONSE_IGNORE);
    says(why(probe, plain, blank), "answers Ignore to Visibility");
    sim.set_collision_enabled(body, COLLISION_PHYSICS_ONLY);
    says(why(probe, plain, blank), "set to Physics Only");
}

fn lines(sim: &Sim, view: DebugView) -> Vec<(u32, Vector, Vector)> {
    let lines = list!(talus_world_get_debug_lines(sim.id, &view) -> DebugLine);
    lines.iter().map(|line| (line.color, point(line.start), point(line.end))).collect()
}

#[test]
fn the_lines_of_every_shape_end_on_its_surface() {
    for (name, shape, place) in every_shape() {
        let sim = Sim::new();
        sim.add(fixed(shape), Pose { rotation: Rotation::from_rotation_x(0.4).into(), ..place });
        let lines = lines(&sim, DebugView::default());
        assert!(
            lines.len() >= 5 && (lines.len() == 12) == matches!(name, "box" | "hull"),
            "{name}"
        );
        for end in lines.iter().flat_map(|line| [line.1, line.2]) {
            let hit = sim.search(
                talus_query_closest,
                ball_probe(0.0, end, Vector::X),
                Default::default(),
                &[],
            )[0];
            assert!(hit.distance + hit.depth < 1e-4, "{name}: {end}");
        }
    }
}

#[test]
fn each_layer_and_limit_of_a_view_changes_its_lines() {
    let sim = Sim::new();
    sim.add(fixed(cuboid(20.0, 0.5, 20.0)), at(0.0, -0.5, 0.0));
    sim.add_as("Trigger", fixed(cube()), at(0.0, 1.0, 0.0));
    let ball = sim.add(dynamic(sphere(0.5)), at(0.0, 0.5, 0.0));
    sim.throw(kinematic(cube()), at(0.0, 9.0, 0.0), Vector::X * 6.0);
    sim.steps(10);
    let view = DebugView { marker_size: 2.0, ..DebugView::default() };
    let layer = |layers| lines(&sim, DebugView { layers, ..view });
    let colors = |view| {
        let mut colors: Vec<_> = lines(&sim, view).iter().map(|line| line.0).collect();
        colors.dedup();
        colors
    };
    assert_eq!(colors(view), [0x808080, 0xffff00, 0x00ff00, 0x0000ff]);
    assert_eq!(colors(DebugView { object_types: 1 << CHANNEL_TRIGGER, ..view }), [0xffff00]);
    assert_eq!(
        colors(DebugView { center: Position::new(0.0, 9.0, 0.0), range: 3.0, ..view }),
        [0x0000ff]
    );
    assert_eq!((layer(DEBUG_BOUNDS).len(), layer(DEBUG_AXES).len()), (48, 6));
    let [(_, foot, tip)] = layer(DEBUG_CONTACTS)[..] else { panic!("one contact") };
    assert_near!(foot, Vector::ZERO, 0.01);
    assert_near!(tip - foot, Vector::Y * 2.0, 1e-3);
    let (_, from, to) = *layer(DEBUG_VELOCITIES).last().unwrap();
    assert_near!(to - from, Vector::X * 0.6, 1e-4);
    assert_eq!(layer(DEBUG_OVERLAPS), [(0xff00ff, Vector::Y, sim.position(ball))]);
    sim.run(2.0);
    assert!(colors(view).contains(&0x008000));
}
