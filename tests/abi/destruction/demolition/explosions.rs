//! What a charge reaches, and how hard.

use proptest::prelude::*;

use super::*;
use crate::character::Hero;
use crate::solver::cases;

/// In Pa·s, by the scaling law in the manual.
fn intensity(charge: f32, distance: f32) -> f32 {
    let scaled = distance / charge.cbrt();
    charge.cbrt() * (330.0 / scaled + 250.0 / (scaled * scaled))
}

fn blasts(sim: &Sim) -> Vec<Event> {
    sim.events().into_iter().filter(|event| event.kind == EVENT_BLAST).collect()
}

#[test]
fn a_breach_lets_a_character_through_a_wall_of_any_cells() {
    let passed = [60, 150, 600].map(|cells| {
        let passes = |&seed: &u64| {
            let asset = wall([8.0, 3.5, 0.25], cells, BRICK, seed);
            let (sim, wall) = site(asset);
            explode(&sim, vec3(0.0, 1.1, 0.275), 8.0);
            sim.run(2.0);
            let stands = census(wall, asset).standing > 0.4;
            let hero = Hero::new(&sim, at(0.0, 0.02, 3.0));
            (0..120).for_each(|_| _ = hero.walk(DT, vec3(-2.0 * hero.feet().x, 0.0, -4.0)));
            stands && hero.feet().z < -1.0
        };
        (0..20).filter(passes).count()
    });
    // Rubble falls by chance, so four in five needs many walls to show.
    assert!(passed.iter().sum::<usize>() >= 48 && passed.iter().all(|&it| it >= 12), "{passed:?}");
}

#[test]
fn pieces_are_thrown_out_through_the_wall() {
    let (sim, wall) = site(wall([8.0, 3.5, 0.25], 150, BRICK, 1));
    explode(&sim, vec3(0.0, 1.5, 0.4), 8.0);
    sim.run(1.0);
    let loose = wall.pieces().into_iter().filter(|piece| piece.anchored == 0);
    assert!(loose.filter(|piece| sim.position(piece.body).z < -2.0).count() >= 8);
}

#[test]
fn a_kilogram_breaks_glass_at_ten_metres_and_concrete_only_when_repeated() {
    let (sim, pane) = site(wall([2.0, 2.0, 0.01], 25, GLASS, 1));
    explode(&sim, vec3(0.0, 1.0, 10.0), 1.0);
    assert!(pane.state().broken_bonds > 0);

    let (sim, slab) = site(wall([2.0, 2.0, 0.2], 25, CONCRETE, 1));
    explode(&sim, vec3(0.0, 1.0, 0.6), 1.0);
    sim.steps(2);
    assert_eq!(slab.state().broken_bonds, 0);
    (0..3).for_each(|_| explode(&sim, vec3(0.0, 1.0, 0.8), 8.0));
    assert!(slab.state().broken_bonds > 0);
}

#[test]
fn whatever_is_solid_gives_cover_but_a_trigger_and_the_casing_do_not() {
    let breaks = |screen: Option<(BodyDef, Pose)>, is_trigger: bool| {
        let (sim, pane) = site(wall([2.0, 2.0, 0.02], 30, GLASS, 1));
        let preset = if is_trigger { sim.preset("Trigger") } else { PresetId::default() };
        screen.into_iter().for_each(|(def, pose)| _ = sim.add(BodyDef { preset, ..def }, pose));
        explode(&sim, vec3(0.0, 1.0, 2.5), 8.0);
        pane.state().broken_bonds > 0
    };
    let (slab, there) = (cuboid(5.0, 5.0, 0.2), at(0.0, 5.0, 1.5));
    let sheet = mesh(&[v(-9.0, -9.0, 0.0), v(9.0, -9.0, 0.0), v(0.0, 9.0, 0.0)], &[[0, 1, 2]]);
    assert!(breaks(None, false));
    for def in [fixed(slab), kinematic(slab), dynamic(slab), fixed(sheet)] {
        assert!(!breaks(Some((def, there)), false));
    }
    assert!(breaks(Some((fixed(slab), there)), true));
    assert!(breaks(Some((dynamic(sphere(0.05)), at(0.0, 1.0, 2.5))), false));
}

#[test]
fn a_charge_on_or_just_under_a_surface_is_lifted_off_it() {
    let ground =
        mesh(&[v(-50.0, 0.0, -50.0), v(0.0, 0.0, 50.0), v(50.0, 0.0, -50.0)], &[[0, 1, 2]]);
    for (shape, y) in [(ground, 0.0), (cuboid(50.0, 1.0, 50.0), -1.0)] {
        for depth in [0.0, 1e-4, 0.005] {
            let sim = Sim::new();
            sim.add(fixed(shape), at(0.0, y, 0.0));
            let ball = sim.add(weighing(50.0, sphere(0.3)), at(2.0, 0.3, 0.0));
            explode(&sim, vec3(0.0, -depth, 0.0), 1.0);
            assert!(sim.velocity(ball).x > 1.0, "at {depth} m");
        }
    }
    let asset = wall([8.0, 3.5, 0.25], 150, BRICK, 2);
    let (sim, wall) = site(asset);
    explode(&sim, point(trace(&sim, vec3(0.0, 1.5, 5.0), Vector::NEG_Z).point), 8.0);
    sim.step();
    assert!(census(wall, asset).standing < 0.9 && census(wall, asset).loose > 3);
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn a_body_takes_the_intensity_times_its_shadow(charge in 0.1f32..100.0, scaled in 8.0f32..30.0, seed: u64, kind in 0..2) {
        let (sim, way, distance) = (Sim::weightless(), Random::new(seed).direction(), scaled * charge.cbrt());
        sim.subscribe(&[EVENT_BLAST]);
        let (shape, area) = [(sphere(0.1), std::f32::consts::PI * 0.01), (cuboid(0.1, 0.1, 0.1), 0.04)][kind as usize];
        let facing = Rotation::from_rotation_arc(Vector::Z, way);
        let body = sim.add(weighing(3.0, shape), pose(way * (distance + 0.1), facing));
        explode(&sim, Vector::ZERO, charge);
        let expected = intensity(charge, distance);
        assert_near!(sim.velocity(body), way * expected * area / 3.0, 0.02 * expected * area / 3.0);
        let [event] = blasts(&sim)[..] else { panic!("not one event") };
        assert_eq!(event.body, body);
        assert_within(2.0, event.intensity, expected);
        assert_within(2.0, event.impulse, expected * area);
    }
}

#[test]
fn it_throws_characters_and_reports_hitboxes_but_not_what_is_sheltered() {
    let sim = Sim::new();
    sim.floor();
    sim.subscribe(&[EVENT_BLAST]);
    let (near, hidden) = (Hero::new(&sim, at(3.0, 0.0, 0.0)), Hero::new(&sim, at(-3.0, 0.0, 0.0)));
    sim.add(fixed(cuboid(0.2, 3.0, 3.0)), at(-1.5, 3.0, 0.0));
    let hitbox =
        sim.add(BodyDef { preset: sim.preset("Trigger"), ..kinematic(cube()) }, at(0.0, 1.0, 4.0));
    explode(&sim, vec3(0.0, 1.0, 0.0), 2.0);
    let reached: Vec<BodyId> = blasts(&sim).iter().map(|event| event.body).collect();
    assert_eq!(reached, [near.state().body, hitbox]);
    near.idle(0.5);
    hidden.idle(0.5);
    assert!(near.feet().x > 3.3 && hidden.feet().x == -3.0);
}

#[test]
fn a_bad_charge_is_refused_and_changes_nothing() {
    let (sim, _) = site(wall([2.0, 2.0, 0.02], 30, GLASS, 1));
    let (before, good) =
        (sim.snapshot(), Explosion { position: place(0.0, 1.0, 1.0), ..Default::default() });
    for charge in [-1.0, f32::NAN, f32::INFINITY, 1.01 * MAX_CHARGE] {
        refused!(
            talus_world_explode(sim.id, &Explosion { charge, ..good }),
            STATUS_INVALID_ARGUMENT,
            "charge"
        );
    }
    let nowhere = Explosion { position: Position::new(f64::NAN, 0.0, 0.0), ..good };
    refused!(talus_world_explode(sim.id, &nowhere), STATUS_INVALID_ARGUMENT, "position");
    ok!(talus_world_explode(sim.id, &Explosion { charge: 0.0, ..good }));
    assert!(sim.snapshot() == before);
    ok!(talus_world_explode(sim.id, &Explosion { charge: MAX_CHARGE, ..good }));
    sim.steps(5);
}

#[test]
fn a_pane_of_one_chunk_shatters_if_its_settings_ask() {
    let (sim, pane) = site(wall([2.0, 2.0, 0.01], 1, GLASS, 1));
    let shatter = talus::types::fracture::ShatterSettings { enabled: 1, ..Default::default() };
    ok!(talus::ffi::fracture::shatter::talus_destructible_set_shatter_settings(
        sim.id, pane.id, &shatter
    ));
    explode(&sim, vec3(0.0, 1.0, 3.0), 1.0);
    sim.step();
    assert!(pane.state().pieces > 10);
}
