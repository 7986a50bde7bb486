use super::*;

#[test]
fn a_heavy_body_rests_on_a_light_one_of_any_shape_and_size() {
    for (half, mass, rate) in
        [(0.25, 2400.0, 60.0), (0.05, 100.0, 60.0), (1.0, 1000.0, 30.0), (0.25, 1e4, 144.0)]
    {
        for (kind, shape) in flat_shapes(half).into_iter().enumerate() {
            let sim = Sim::new();
            sim.floor();
            sim.add(dynamic(shape), at(0.0, half, 0.0));
            let top = sim.add(weighing(mass, shape), at(0.05 * half, 3.0 * half, 0.0));
            run_at(&sim, rate, 10.0, |_| ());
            let sunk = 3.0 * half - sim.position(top).y;
            assert!(sunk.abs() < 0.015 && sim.asleep(top), "kind {kind}, {mass} kg: {sunk} m");
        }
    }
}

#[test]
fn without_firm_stacks_a_heavy_load_sinks_deeper() {
    let sunk = |firm_stacks| {
        let sim = Sim::with(WorldDef { firm_stacks, ..WorldDef::default() });
        sim.floor();
        sim.add(dynamic(cube()), at(0.0, 0.5, 0.0));
        let top = sim.add(weighing(300.0, cube()), at(0.0, 1.5, 0.0));
        sim.run(3.0);
        1.5 - sim.position(top).y
    };
    assert!(sunk(0) > 3.0 * sunk(1), "{} and {}", sunk(0), sunk(1));
}

#[test]
fn a_dead_drop_onto_a_lighter_body_does_not_spring_back() {
    for (mass, drop) in [(3.0, 1.0), (3.0, 5.0), (10.0, 3.0), (1.0, 8.0)] {
        for (kind, shape) in flat_shapes(0.5).into_iter().enumerate() {
            let sim = Sim::new();
            sim.floor();
            sim.add(dynamic(shape), at(0.0, 0.5, 0.0));
            let (top, mut has_landed) =
                (sim.add(weighing(mass, shape), at(0.05, 1.5 + drop, 0.0)), false);
            run_at(&sim, 60.0, 4.0, |_| {
                let height = sim.position(top).y - 1.5;
                has_landed |= height < 0.01 || sim.velocity(top).y > 0.0;
                assert!(
                    !has_landed || height.abs() < 0.05,
                    "kind {kind}, {mass} kg from {drop} m: {height}"
                );
            });
        }
    }
}

#[test]
fn a_pyramid_of_sixty_rows_keeps_its_shape() {
    let sim = Sim::new();
    sim.floor();
    let row = |row: u32| {
        (0..60 - row).map(move |x| at(x as f32 + row as f32 * 0.5, row as f32 + 0.5, 0.0))
    };
    let poses = Vec::from_iter((0..60).flat_map(row));
    let boxes = sim.add_many(BodyDef { sleep_threshold: 0.0, ..dynamic(cube()) }, &poses);
    run_at(&sim, 60.0, 5.0, |_| ());
    boxes
        .iter()
        .zip(poses)
        .for_each(|(&body, start)| assert_near!(sim.position(body), point(start.position), 0.1));
}

#[test]
fn columns_stand_and_sleep_though_set_a_little_off_centre() {
    let mut random = Random::new(1);
    let kinds = [
        (cube(), 0.5, 20),
        (cylinder(0.3, 0.45), 0.45, 6),
        (cylinder(0.2, 0.02), 0.02, 10),
        (prism(0.1), 0.1, 8),
    ];
    for (kind, (shape, half, count)) in kinds.into_iter().enumerate() {
        let sim = Sim::new();
        sim.floor();
        let mut place = |level: u32| {
            let position = vec3(
                random.between(-0.01, 0.01),
                half * (2 * level + 1) as f32,
                random.between(-0.01, 0.01),
            );
            pose(position, Rotation::from_rotation_y(random.between(0.0, 3.0)))
        };
        let poses = Vec::from_iter((0..count).map(&mut place));
        let top = *sim.add_many(dynamic(shape), &poses).last().unwrap();
        sim.run(10.0);
        assert!(sim.asleep(top), "kind {kind}");
        assert_near!(sim.position(top), point(poses[poses.len() - 1].position), 0.05);
    }
}

#[test]
fn a_body_made_inside_the_floor_rises_without_a_launch() {
    for (shape, depth) in
        flat_shapes(1.0).into_iter().chain([sphere(1.0)]).flat_map(|it| [(it, 0.04), (it, 0.5)])
    {
        let sim = Sim::new();
        sim.floor();
        let body = sim.add(dynamic(shape), at(0.0, 1.0 - depth, 0.0));
        run_at(&sim, 60.0, 2.0, |_| assert!(sim.position(body).y < 1.002));
        assert_near!(sim.position(body).y, 1.0, 0.002);
    }
}

#[test]
fn a_slab_carries_more_crates_than_there_are_colours() {
    let sim = Sim::new();
    sim.floor();
    sim.add(weighing(500.0, cuboid(6.0, 0.25, 6.0)), at(0.0, 0.25, 0.0));
    let poses =
        Vec::from_iter((0..100).map(|n| at((n % 10) as f32 - 4.5, 0.76, (n / 10) as f32 - 4.5)));
    let crates = sim.add_many(dynamic(cuboid(0.25, 0.25, 0.25)), &poses);
    sim.run(3.0);
    assert_eq!(sim.stats().awake_bodies, 0);
    crates.into_iter().for_each(|body| assert_near!(sim.position(body).y, 0.75, 0.003));
}

#[test]
fn listening_for_hits_moves_nothing_and_wakes_nothing() {
    let top_after = |listens: bool| {
        let sim = Sim::new();
        let floor = sim.floor();
        let sleeper = sim.add(dynamic(cube()), at(5.0, 0.5, 0.0));
        let poses = Vec::from_iter((0..10).map(|level| at(0.0, level as f32 + 0.5, 0.0)));
        let stack = sim.add_many(BodyDef { sleep_threshold: 0.0, ..dynamic(cube()) }, &poses);
        sim.run(2.0);
        for body in [floor, stack[1]].into_iter().filter(|_| listens) {
            sim.edit(body, |def| def.notify_hit = NOTIFY_YES);
        }
        sim.steps(2);
        assert!(sim.asleep(sleeper));
        sim.state(stack[9]).pose
    };
    assert_eq!(top_after(true), top_after(false));
}

#[test]
fn a_light_body_stays_put_when_the_heavy_load_on_it_is_taken_away() {
    for (mass, rate) in [(1e3, 60.0), (1e5, 60.0), (2e4, 30.0), (2e4, 144.0)] {
        for (kind, shape) in flat_shapes(0.5).into_iter().enumerate() {
            let sim = Sim::new();
            sim.floor();
            let light = sim.add(dynamic(shape), at(0.0, 0.5, 0.0));
            let load = sim.add(weighing(mass, shape), at(0.0, 1.5, 0.0));
            run_at(&sim, rate, 1.0, |_| ());
            let shove = Vector::X * 0.1 * G * mass;
            run_at(&sim, rate, 1.0, |_| ok!(talus_body_apply_force(sim.id, load, shove.into())));
            let before = sim.position(light);
            ok!(talus_body_destroy(sim.id, load));
            run_at(&sim, rate, 0.5, |_| ());
            let moved = sim.position(light).distance(before);
            assert!(moved < 0.03, "kind {kind}, {mass} kg: {moved} m");
        }
    }
}
