//! Where queries meet each shape, and what their hits say.

use super::helpers::*;
use crate::support::*;

const DOWN: Vector = Vector::NEG_Y;

#[test]
fn a_ray_hits_a_box_straight_after_create_teleport_and_restore() {
    let sim = Sim::new();
    let distance_at = |x: f32| sim.first_hit(vec3(x, 10.0, 0.0), DOWN).map(|hit| hit.distance);
    for def in [fixed(cube()), kinematic(cube()), dynamic(cube())] {
        let body = sim.add(def, at(0.0, 0.0, 0.0));
        assert_eq!((distance_at(0.0), distance_at(20.0)), (Some(9.5), None));
        let saved = sim.snapshot();
        ok!(talus_body_teleport(sim.id, body, at(20.0, 2.0, 0.0)));
        assert_eq!((distance_at(0.0), distance_at(20.0)), (None, Some(7.5)));
        sim.restore(&saved);
        assert_eq!((distance_at(0.0), distance_at(20.0)), (Some(9.5), None));
        sim.edit(body, |def| def.scale = v(1.0, 3.0, 1.0));
        assert_eq!(distance_at(0.0), Some(8.5));
        ok!(talus_body_destroy(sim.id, body));
        assert_eq!(distance_at(0.0), None);
    }
}

#[test]
fn a_sphere_swept_onto_a_floor_a_kilometre_wide_stops_within_a_millimetre() {
    let random = &mut Random::new(1);
    let slab = talus::math::Aabb::new(vec3(-500.0, -1.0, -500.0), vec3(500.0, 0.0, 500.0));
    let floors = [
        (cuboid(500.0, 0.5, 500.0), -0.5),
        (hull_shape(&slab.vertices()), 0.0),
        (square_mesh(500.0), 0.0),
        (field_shape(3, v(500.0, 1.0, 500.0), &[0.0; 9], &[]), 0.0),
    ];
    for (shape, height) in floors {
        let sim = Sim::new();
        sim.add(fixed(shape), at(0.0, height, 0.0));
        for round in 0..300 {
            let [x, z] = [(); 2].map(|_| random.between(-499.0, 499.0));
            let (start, radius) = (vec3(x, random.between(1.1, 900.0), z), [1.0, 0.5][round % 2]);
            let hit = sim.swept(ball_probe(radius, start, DOWN)).unwrap();
            assert_near!(hit.distance, start.y - radius, 1e-3);
            assert_near!(point(hit.point), start.with_y(0.0), 1e-3);
            assert_near!(Vector::from(hit.normal), Vector::Y, 1e-4);
        }
    }
}

/// Each reaches 0.25 m below its centre.
fn every_probe(sim: &Sim, height: f32) -> [Probe; 6] {
    let ball = ball_probe(0.25, vec3(0.0, height, 0.0), DOWN);
    let on_edge = pose(Vector::Y * height, Rotation::from_rotation_z(std::f32::consts::FRAC_PI_4));
    let side = 0.25 / 2f32.sqrt();
    let body = sim.add(kinematic(cuboid(0.1, 0.25, 0.1)), at(50.0, 50.0, 0.0));
    [
        ball,
        Probe { kind: PROBE_CAPSULE, radius: 0.1, half_height: 0.15, ..ball },
        Probe { kind: PROBE_BOX, half_extents: v(0.2, 0.25, 0.3), ..ball },
        Probe { kind: PROBE_BOX, half_extents: v(side, side, 0.3), pose: on_edge, ..ball },
        Probe { kind: PROBE_SHAPE, shape: get!(talus_shape_create_cylinder(0.3, 0.25)), ..ball },
        Probe { kind: PROBE_BODY, body, ..ball },
    ]
}

#[test]
fn every_probe_meets_every_shape_at_its_surface() {
    for (name, shape, place) in every_shape() {
        let sim = Sim::new();
        let body = sim.add(fixed(shape), place);
        let hit = sim.first_hit(vec3(0.0, 5.0, 0.0), DOWN).expect(name);
        assert_eq!((hit.body, hit.started_inside, hit.response), (body, 0, RESPONSE_BLOCK));
        assert_near!(point(hit.point), Vector::Y, 1e-5);
        assert_near!(Vector::from(hit.normal), Vector::Y, 1e-5);
        let find = |search, probe| sim.search(search, probe, QueryFilter::default(), &[]).pop();
        for probe in every_probe(&sim, 5.0) {
            for hit in [sim.swept(probe), find(talus_query_closest, probe)] {
                let hit = hit.expect(name);
                assert_near!(hit.distance, 3.75, 1e-4);
                assert_near!(hit.point.y, 1.0, 1e-4);
                assert_near!(Vector::from(hit.normal), Vector::Y, 1e-3);
            }
            let short = Probe { distance: 3.74, ..probe };
            assert_eq!((sim.swept(short), find(talus_query_closest, short)), (None, None));
        }
        for (clear, sunk) in every_probe(&sim, 1.26).into_iter().zip(every_probe(&sim, 1.2)) {
            assert_eq!(find(talus_query_overlap, clear), None, "{name}");
            assert_eq!(find(talus_query_overlap, sunk).expect(name).body, body);
            let way_out: Hit = get!(talus_query_penetration(sim.id, &sunk, null(), null(), 0, 0));
            assert_near!(Vector::from(way_out.normal) * way_out.depth, Vector::Y * 0.05, 1e-3);
            assert_eq!(
                sim.swept(sunk).map(|hit| (hit.distance, hit.started_inside)),
                Some((0.0, 1))
            );
            let free: Hit = get!(talus_query_penetration(sim.id, &clear, null(), null(), 0, 0));
            assert_eq!(free, Hit::default());
        }
    }
}

#[test]
fn a_ray_from_inside_hits_at_once_unless_told_to_skip() {
    for (name, shape, place) in every_shape().into_iter().take(7) {
        let sim = Sim::new();
        let (body, roof) =
            (sim.add(fixed(shape), place), sim.add(fixed(cube()), at(0.0, 5.0, 0.0)));
        let upward = ray(Vector::ZERO, Vector::Y);
        let hit = sim.ray_hits(upward, QueryFilter::default())[0];
        assert_eq!((hit.body, hit.distance, hit.started_inside), (body, 0.0, 1), "{name}");
        assert_eq!((hit.point, hit.normal), (upward.origin, DOWN.into()));
        let skipping = QueryFilter { skip_inside: 1, ..QueryFilter::default() };
        assert_eq!(bodies(&sim.ray_hits(upward, skipping)), [roof], "{name}");
    }
}

#[test]
fn what_only_touches_a_surface_may_leave_it_but_not_enter() {
    for (name, shape, place) in every_shape() {
        let sim = Sim::new();
        sim.add(fixed(shape), place);
        for radius in [0.0, 0.5] {
            let from_surface = |way| sim.swept(ball_probe(radius, Vector::Y * (1.0 + radius), way));
            assert_eq!(from_surface(Vector::Y), None, "{name} {radius}");
            let hit = from_surface(DOWN).expect(name);
            assert!(hit.distance < 1e-6 && hit.started_inside == 0, "{name} {radius}");
        }
    }
}

#[test]
fn a_hit_names_its_body_collider_face_and_material() {
    let sim = Sim::new();
    let [wood, ice] =
        [7, 8].map(|surface_type| material(MaterialDef { surface_type, ..Default::default() }));
    let body =
        sim.add(BodyDef { user_data: 11, material: wood, ..fixed(cube()) }, at(9.0, 0.0, 0.0));
    let (palette, choices) = ([MaterialId::default(), ice], [0u32, 1]);
    let shape = get!(talus_shape_create_with_materials(
        square_mesh(1.0),
        palette.as_ptr(),
        2,
        8,
        choices.as_ptr(),
        2,
        4
    ));
    let def = ColliderDef { shape, user_data: 12, offset: v(-9.0, 0.0, 0.0), ..Default::default() };
    let collider = get!(talus_collider_create(sim.id, body, &def));
    let named = Hit {
        found: 1,
        body,
        user_data: 11,
        collider,
        collider_user_data: 12,
        shape_index: 1,
        response: RESPONSE_BLOCK,
        distance: 3.0,
        ..Hit::default()
    };
    for (z, way, face, material, surface_type) in
        [(0.5, DOWN, 0, wood, 7), (-0.5, Vector::Y, 1, ice, 8)]
    {
        let target = vec3(0.0, 0.0, z);
        let (point, normal) = (target.as_dvec3().into(), (-way).into());
        let expected = Hit { face, material, surface_type, point, normal, ..named };
        assert_eq!(sim.first_hit(target - way * 3.0, way), Some(expected));
    }
    let hit = sim.first_hit(vec3(9.0, 3.0, 0.0), DOWN).unwrap();
    assert_eq!((hit.shape_index, hit.face, hit.item, hit.surface_type), (0, NO_INDEX, NO_INDEX, 7));
}

#[test]
fn a_height_field_numbers_its_faces_by_cell_and_lets_things_through_its_holes() {
    let sim = Sim::new();
    let ramp: Vec<f32> = (0..12).map(|at| (at % 4) as f32).collect();
    sim.add(fixed(field_shape(4, v(2.0, 1.0, 2.0), &ramp, &[0, 0, 0, 0, 1, 0])), at(0.0, 0.0, 0.0));
    for cell in 0..6 {
        let middle = vec3((cell % 3) as f32 * 2.0 - 2.0, 10.0, (cell / 3) as f32 * 2.0 - 1.0);
        let Some(hit) = sim.first_hit(middle, DOWN) else {
            assert_eq!(cell, 4);
            assert_eq!(sim.swept(ball_probe(0.9, middle, DOWN)), None);
            assert!(sim.swept(ball_probe(1.1, middle, DOWN)).is_some());
            continue;
        };
        assert!(cell != 4 && hit.face / 2 == cell);
        assert_near!(hit.point.y as f32, 1.5 + middle.x / 2.0, 1e-5);
        assert_near!(Vector::from(hit.normal), vec3(-1.0, 2.0, 0.0).normalize(), 1e-5);
    }
}

#[test]
fn no_ray_slips_between_the_triangles_of_a_surface() {
    let (sim, random) = (Sim::new(), &mut Random::new(2));
    let heights: Vec<f32> = (0..81).map(|_| random.between(0.0, 0.1)).collect();
    let place = pose(vec3(3.0, 1.0, -7.0), Rotation::from_rotation_y(0.7));
    sim.add(fixed(field_shape(9, v(0.7, 1.0, 0.7), &heights, &[])), place);
    for sample in (0..81).filter(|at| (1..8).contains(&(at % 9)) && (1..8).contains(&(at / 9))) {
        let [x, z] = [sample % 9, sample / 9].map(|at| (at as f32 - 4.0) * 0.7);
        let corner =
            point(place.position) + Rotation::from(place.rotation) * vec3(x, heights[sample], z);
        for _ in 0..20 {
            let way = (random.direction() * 0.5 + DOWN).normalize();
            assert_near!(sim.first_hit(corner - way * 4.0, way).unwrap().distance, 4.0, 1e-4);
        }
    }
}

#[test]
fn penetration_frees_a_probe_from_a_corner_and_from_deep_in_voxels() {
    let sim = Sim::new();
    let floor = sim.floor();
    sim.add(fixed(cuboid(0.5, 5.0, 5.0)), at(-0.5, 0.0, 0.0));
    sim.add_as("OverlapAll", fixed(cuboid(3.0, 3.0, 3.0)), at(0.0, 0.0, 0.0));
    let cells: Vec<_> = (0..1000).map(|at| [at % 10, at / 10 % 10, at / 100]).collect();
    sim.add(fixed(voxel_shape(1.0, &cells)), at(100.0, 0.0, 0.0));
    let way_out = |centre: Vector| {
        let probe = ball_probe(0.5, centre, DOWN);
        let hit: Hit = get!(talus_query_penetration(sim.id, &probe, null(), null(), 0, 0));
        (hit.body, Vector::from(hit.normal) * hit.depth)
    };
    let (deepest, offset) = way_out(vec3(0.4, 0.3, 0.0));
    assert_eq!(deepest, floor);
    assert_near!(offset, vec3(0.1, 0.2, 0.0), 1e-3);
    assert_near!(way_out(vec3(105.2, 7.3, 4.9)).1, vec3(0.0, 3.2, 0.0), 1e-3);
}

#[test]
fn two_bodies_can_be_measured_against_each_other() {
    let sim = Sim::new();
    let [mover, near, far] = [0.0, 0.8, 5.0].map(|x| sim.add(kinematic(cube()), at(x, 0.0, 0.0)));
    let probe = Probe { kind: PROBE_BODY, body: mover, ..Probe::default() };
    let against = |only_body| {
        let hit = sim.search(
            talus_query_closest,
            probe,
            QueryFilter { only_body, ..Default::default() },
            &[],
        )[0];
        (hit.distance - hit.depth, Vector::from(hit.normal))
    };
    assert_near!(against(near).0, -0.2, 1e-5);
    assert_near!(against(near).1, Vector::NEG_X, 1e-5);
    assert_near!(against(far).0, 4.0, 1e-5);
}

#[test]
fn queries_keep_their_precision_far_from_zero_after_recentring() {
    let (sim, far) = (Sim::new(), dvec3(1e8, 0.0, -3e8));
    ok!(talus_world_recenter(sim.id, far.into()));
    sim.add(fixed(cube()), Pose { position: (far + 0.123).into(), ..Pose::default() });
    let ray = Ray { origin: (far + DVec3::Y * 3.0).into(), ..Ray::default() };
    let hit = sim.ray_hits(ray, QueryFilter::default())[0];
    assert_near!(DVec3::from(hit.point), far + DVec3::Y * 0.623, 1e-6);
}

#[test]
fn queries_see_the_last_finished_step_and_never_alter_the_simulation() {
    let run = |asks: bool| {
        let sim = Sim::new();
        sim.floor();
        let body = sim.add(dynamic(cube()), at(0.0, 2.0, 0.0));
        for _ in 0..60 {
            let top = sim.position(body).y + 0.5;
            ok!(talus_world_step_begin(sim.id, DT));
            if asks {
                assert_near!(
                    sim.first_hit(Vector::Y * 9.0, DOWN).unwrap().point.y as f32,
                    top,
                    1e-3
                );
            }
            ok!(talus_world_step_end(sim.id));
        }
        sim.hash()
    };
    assert_eq!(run(true), run(false));
}
