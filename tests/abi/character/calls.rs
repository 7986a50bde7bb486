//! Prediction, snapshots, the life of a character, and bad input.

use super::*;

/// Over a step, along a wall, through a jump and into a crouch.
fn course(sim: &Sim) -> Vec<CharacterInput> {
    sim.floor();
    block(sim, vec3(1.0, 0.0, -9.0), vec3(3.0, 0.25, 9.0));
    block(sim, vec3(-9.0, 0.0, 1.0), vec3(9.0, 3.0, 2.0));
    let input = |frame: u32| CharacterInput {
        launch: v(0.0, if frame == 50 { 3.0 } else { 0.0 }, 0.0),
        crouch: u32::from(frame > 70),
        ..going(vec3(2.5, 0.0, 1.0))
    };
    (0..100).map(input).collect()
}

#[test]
fn moves_made_again_from_a_saved_state_end_in_the_same_place_with_no_step() {
    let sim = Sim::new();
    let (inputs, hero) = (course(&sim), Hero::new(&sim, Pose::default()));
    let states: Vec<_> = inputs.iter().map(|&input| hero.act(input)).collect();
    assert!(hero.feet().x > 4.0);
    for frame in (0..99).step_by(3) {
        ok!(talus_character_set_state(sim.id, hero.id, &states[frame]));
        assert_eq!(hero.state(), states[frame]);
        let again =
            inputs[frame + 1..].iter().map(|&input| hero.act(CharacterInput { rerun: 1, ..input }));
        assert!(again.eq(states[frame + 1..].iter().copied()), "from frame {frame}");
    }
    assert_eq!(sim.stats().step, 0);
}

#[test]
fn a_restored_character_carries_on_the_same_way_in_any_world() {
    let (sim, other) = (Sim::new(), Sim::new());
    let (inputs, hero) = (course(&sim), Hero::new(&sim, Pose::default()));
    let play =
        |hero: &Hero, inputs: &[CharacterInput]| inputs.iter().for_each(|&it| _ = hero.run(DT, it));
    play(&hero, &inputs[..55]);
    let saved = sim.snapshot();
    play(&hero, &inputs[55..]);
    let ending = (hero.feet(), sim.hash());
    for world in [&sim, &other] {
        world.restore(&saved);
        let twin =
            Hero { sim: world, id: list!(talus_world_get_characters(world.id) -> CharacterId)[0] };
        play(&twin, &inputs[55..]);
        assert_eq!((twin.feet(), world.hash()), ending);
    }
}

#[test]
fn teleports_and_recentring_keep_its_floor_true() {
    let sim = Sim::new();
    let (floor, hero) = (sim.floor(), Hero::new(&sim, Pose::default()));
    for (height, expected) in [(5.0, BodyId::default()), (0.0, floor)] {
        ok!(talus_body_teleport(sim.id, hero.state().body, at(7.0, height, 0.0)));
        assert_eq!((hero.feet(), hero.floor().body), (vec3(7.0, height, 0.0), expected));
    }
    ok!(talus_world_recenter(sim.id, Position::new(30.0, 40.0, 0.0)));
    assert_near!(point(hero.floor().point), Vector::X * 7.0, 1e-4);
    assert!(hero.idle(0.2));
    assert_near!(hero.feet(), Vector::X * 7.0, 1e-4);
}

#[test]
fn its_body_takes_the_given_settings_and_goes_with_it() {
    let sim = Sim::new();
    let body = BodyDef { user_data: 7, gravity_scale: 0.5, ..BodyDef::default() };
    let hero = Hero {
        sim: &sim,
        id: get!(talus_character_create(sim.id, null(), &body, Pose::default())),
    };
    let def = sim.def(hero.state().body);
    assert_eq!((def.user_data, def.preset), (7, sim.preset("Pawn")));
    hero.idle(1.0);
    assert_near!(hero.feet().y, -G / 4.0, 1e-3);
    let other = Hero::new(&sim, at(9.0, 0.0, 0.0));
    ok!(talus_character_destroy(sim.id, hero.id));
    ok!(talus_body_destroy(sim.id, other.state().body));
    assert_eq!(sim.stats().bodies, 0);
    for id in [hero.id, other.id] {
        refused!(
            talus_character_move(sim.id, id, null(), &mut Default::default()),
            STATUS_STALE_HANDLE,
            "character"
        );
    }
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    const INVALID: Status = STATUS_INVALID_ARGUMENT;
    let (sim, elsewhere) = (Sim::new(), Sim::new());
    sim.floor();
    let hero = Hero::new(&sim, Pose::default());
    let (world, before, good, saved) = (sim.id, sim.hash(), CharacterDef::default(), hero.state());
    let (made, state) = (&mut CharacterId::default(), &mut CharacterState::default());
    for (def, cause) in [
        (CharacterDef { radius: f32::NAN, ..good }, "def: radius is NaN"),
        (CharacterDef { height: 0.5, ..good }, "height is 0.5"),
        (CharacterDef { crouch_height: 2.0, ..good }, "crouch_height is 2.0"),
        (CharacterDef { max_slope: 45.0, ..good }, "max_slope is 45.0"),
        (CharacterDef { mass: 0.0, ..good }, "mass is 0.0"),
    ] {
        refused!(
            talus_character_create(world, &def, null(), Pose::default(), made),
            INVALID,
            cause
        );
        refused!(talus_character_set_def(world, hero.id, &def), INVALID, cause);
    }
    for (body, cause) in
        [(fixed(cube()), "has a shape"), (dynamic(ShapeId::default()), "not kinematic")]
    {
        refused!(
            talus_character_create(world, null(), &body, Pose::default(), made),
            INVALID,
            cause
        );
    }
    refused!(
        talus_character_create(world, null(), null(), Pose::default(), null_mut()),
        INVALID,
        "character is null"
    );
    let input = going(Vector::X);
    refused!(talus_character_move(world, hero.id, &input, null_mut()), INVALID, "state is null");
    refused!(
        talus_character_move(world, hero.id, &CharacterInput { dt: -1.0, ..input }, state),
        INVALID,
        "dt is -1.0"
    );
    refused!(
        talus_character_move(world, hero.id, &going(Vector::NAN), state),
        INVALID,
        "velocity.x is NaN"
    );
    refused!(
        talus_character_move(world, hero.id, &going(Vector::X * 1e9), state),
        STATUS_LIMIT,
        "velocity"
    );
    refused!(talus_character_move(elsewhere.id, hero.id, &input, state), STATUS_FOREIGN_HANDLE);
    let foreign = CharacterState { floor_body: elsewhere.floor(), crouched: 1, ..saved };
    refused!(
        talus_character_set_state(world, hero.id, &foreign),
        STATUS_FOREIGN_HANDLE,
        "floor_body"
    );
    assert_eq!((sim.hash(), hero.state()), (before, saved));
    assert_eq!(good, get!(talus_character_get_def(world, hero.id)));
    sim.edit(saved.body, |def| def.enabled = 0);
    refused!(talus_character_move(world, hero.id, &input, state), INVALID, "body is disabled");
    sim.edit(saved.body, |def| def.enabled = 1);
    assert!(hero.walk(0.1, Vector::X));
}
