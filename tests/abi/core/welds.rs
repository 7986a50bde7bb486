use super::mass::tensor;
use crate::support::*;

fn welded(parent: BodyId, def: BodyDef) -> BodyDef {
    BodyDef { parent, auto_weld: 1, ..def }
}

#[test]
fn a_parent_by_itself_welds_nothing() {
    let sim = Sim::new();
    let parent = sim.add(fixed(cube()), at(0.0, 0.0, 0.0));
    let child = sim.add(BodyDef { parent, ..dynamic(cube()) }, at(3.0, 0.0, 0.0));
    sim.run(0.5);
    let height = sim.position(child).y;
    sim.edit(child, |def| def.auto_weld = 1);
    sim.run(0.5);
    assert!(height < -1.0 && sim.position(child).y == height);
    let cycle = BodyDef { parent: child, ..sim.def(parent) };
    refused!(talus_body_set_def(sim.id, parent, &cycle), STATUS_INVALID_ARGUMENT, "own ancestor");
}

#[test]
fn masses_add_and_the_roots_settings_win() {
    let sim = Sim::new();
    let root = sim.add(BodyDef { gravity_scale: 0.0, ..weighing(6.0, cube()) }, at(0.0, 0.0, 0.0));
    let child = sim.add(welded(root, weighing(6.0, cube())), at(2.0, 0.0, 0.0));
    let grandchild =
        sim.add(welded(child, BodyDef { simulate: 0, ..weighing(6.0, cube()) }), at(4.0, 0.0, 0.0));
    let state = sim.state(grandchild);
    assert_eq!((state.weld_root, state.mass, state.motion), (root, 18.0, MOTION_DYNAMIC));
    assert_near!(point(state.center_of_mass), vec3(2.0, 0.0, 0.0), 1e-6);
    assert_near!(tensor(&state).y_axis.y, 3.0 + 2.0 * 6.0 * 4.0, 1e-4);
    ok!(talus_body_apply_impulse(sim.id, grandchild, v(0.0, 0.0, 18.0)));
    sim.run(1.0);
    assert_near!(sim.position(grandchild), vec3(4.0, 0.0, 1.0), 1e-4);
    assert_eq!(sim.moved().len(), 3);
    ok!(talus_body_teleport(sim.id, root, at(0.0, 9.0, 0.0)));
    ok!(talus_body_teleport(sim.id, child, at(3.0, 9.0, 0.0)));
    assert_near!(sim.position(grandchild), vec3(5.0, 9.0, 0.0), 1e-4);
    assert_near!(point(sim.state(root).center_of_mass).x, 8.0 / 3.0, 1e-4);
}

#[test]
fn unwelding_keeps_the_velocity_of_each_point() {
    for destroy in [false, true] {
        let sim = Sim::weightless();
        let root = sim.add(dynamic(cube()), at(0.0, 0.0, 0.0));
        let child = sim.add(welded(root, dynamic(cube())), at(4.0, 0.0, 0.0));
        ok!(talus_body_set_velocity(sim.id, root, v(1.0, 0.0, 0.0), v(0.0, 0.0, 3.0)));
        if destroy {
            ok!(talus_body_destroy(sim.id, root));
        } else {
            sim.edit(child, |def| def.auto_weld = 0);
            assert_near!(sim.velocity(root), vec3(1.0, -6.0, 0.0), 1e-5);
        }
        sim.run(1.0);
        assert_near!(sim.position(child), vec3(5.0, 6.0, 0.0), 1e-3);
        assert_eq!((sim.state(child).mass, sim.state(child).weld_root), (1.0, BodyId::default()));
    }
}

#[test]
fn each_welded_shape_keeps_its_filter_material_and_identity() {
    let sim = Sim::new();
    sim.subscribe(&[EVENT_HIT]);
    sim.floor();
    let rubber = material(MaterialDef { surface_type: 8, ..Default::default() });
    let root = sim.add(BodyDef { notify_hit: NOTIFY_YES, ..dynamic(cube()) }, at(0.0, 3.0, 0.0));
    let foot = sim.add(
        welded(root, BodyDef { material: rubber, user_data: 2, ..fixed(cube()) }),
        at(0.0, 2.0, 0.0),
    );
    let ghost = BodyDef { preset: sim.preset("VehicleWheel"), ..fixed(cube()) };
    sim.add(welded(root, ghost), at(0.0, 1.0, 0.0));
    sim.run(2.0);
    assert_near!(sim.position(foot).y, 0.5, 0.01);
    let hit = sim.events()[0];
    assert_eq!((hit.body, hit.user_data, hit.surface_type), (foot, 2, 8));
    sim.edit(foot, |def| def.enabled = 0);
    sim.run(2.0);
    assert_near!(sim.position(root).y, 0.5, 0.01);
    assert_eq!(sim.state(root).mass, 2.0);
}
