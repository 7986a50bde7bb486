//! The character's own colliders, against distances found by brute force.

use super::kit::*;

/// Negative inside. Round shapes are taken as a row of balls.
fn distance(collider: &RigCollider, point: Vector) -> f32 {
    let RigCollider { radius, top_radius, half_height, .. } = *collider;
    let point =
        Rotation::from(collider.rotation).inverse() * (point - Vector::from(collider.offset));
    let row = |half_height: f32, top: f32| {
        let ball = |t: f32| {
            point.distance(Vector::Y * half_height * (2.0 * t - 1.0)) - radius - (top - radius) * t
        };
        (0..=200).map(|step| ball(step as f32 / 200.0)).fold(f32::MAX, f32::min)
    };
    let half = Vector::from(collider.half_extents);
    let outside = match collider.kind {
        RIG_SHAPE_SPHERE => row(0.0, radius),
        RIG_SHAPE_CAPSULE => row(half_height, radius),
        RIG_SHAPE_TAPERED_CAPSULE => row(half_height, top_radius),
        RIG_SHAPE_BOX => point.distance(point.clamp(-half, half)),
        _ => point.y,
    };
    if collider.inside == 1 { -outside } else { outside }
}

#[test]
fn bones_touch_each_kind_of_collider_and_keep_their_length() {
    let mut random = Random::new(7);
    let kinds = [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (0, 1), (1, 1)];
    for (kind, inside) in kinds.into_iter().cycle().take(28) {
        let radius = random.between(0.01, 0.04);
        let (offset, girth) = if inside == 1 { (0.0, 0.3) } else { (-0.35, 0.12) };
        let collider = RigCollider {
            kind,
            inside,
            offset: (Vector::Y * offset + random.direction() * 0.03).into(),
            rotation: Rotation::from_scaled_axis(random.direction() * 0.7).into(),
            radius: girth,
            top_radius: 0.04,
            half_extents: v(0.1, 0.08, 0.15),
            ..RigCollider::default()
        };
        let mut hair = Parts::hair().each(|bone| bone.radius = radius).collider(collider).build();
        let mut least = f32::MAX;
        hair.run(DT).play(0.5, |hair, _| {
            least = hair.points().map(|point| distance(&collider, point)).fold(least, f32::min);
        });
        assert!((least - radius).abs() < 2e-4, "{least} is not {radius}: {collider:?}");
        for bone in 0..10 {
            assert_near!(hair.local(bone).distance(hair.local(bone + 1)), 0.05, 1e-3);
        }
    }
}

#[test]
fn a_bone_meets_only_its_groups() {
    for (groups, is_held) in [(0b100, true), (0b011, false)] {
        let ball = RigCollider { groups, offset: v(0.05, -0.5, 0.0), ..RigCollider::default() };
        let parts = Parts::hair().each(|bone| bone.collides_with = 0b1100);
        assert_eq!(parts.collider(ball).build().is_held(), is_held);
    }
}

#[test]
fn a_link_stops_a_ball_that_fits_between_its_chains() {
    for collides in [0, 1] {
        let down = Vector::NEG_Y * 0.5;
        let mut parts =
            Parts::default().chain(Vector::X * -0.2, down, 1).chain(Vector::X * 0.2, down, 1);
        parts.links.push(RigLink { first: 1, second: 3, collides, ..RigLink::default() });
        let mut pair = parts
            .collider(RigCollider { offset: v(0.0, -0.5, -0.05), ..Default::default() })
            .build();
        let gap = pair.run(2.0).tip().with_x(0.0).distance(vec3(0.0, -0.5, -0.05));
        assert_near!(gap, if collides == 1 { 0.1 + RADIUS } else { 0.05 }, 2e-3);
    }
}
