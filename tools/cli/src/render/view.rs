//! The camera, and a scene's triangles as it sees them.

use glam::{DAffine3, DMat3, DVec3, Mat3, Vec3};
use talus::files::gltf::Primitive;

use super::raster::{NOTHING, Raster};
use super::scene::{Placed, Scene};

/// The distance to a picture one unit high: about 35° from top to bottom.
pub const FOCAL: f64 = 1.6;

#[derive(Clone, Copy)]
pub struct Camera {
    /// Right, up and backward, in the world.
    pub axes: DMat3,
    pub eye: DVec3,
    /// To the middle of the subject. The renderer's unit of length, so that size does not matter.
    pub distance: f64,
    /// The subject's.
    pub radius: f64,
    /// Against gravity.
    pub up: DVec3,
}

pub struct Triangle<'a> {
    /// In the camera's frame and unit.
    pub corners: [Vec3; 3],
    pub vertices: [u32; 3],
    pub primitive: &'a Primitive,
    /// Its place in `View::parts`.
    pub part: u32,
    pub is_clear: bool,
}

pub struct Part {
    pub node: usize,
    /// Takes the mesh's normals to the camera's frame.
    pub normals: Mat3,
}

pub struct View<'a> {
    pub triangles: Vec<Triangle<'a>>,
    pub parts: Vec<Part>,
}

impl<'a> View<'a> {
    pub fn new(scene: &'a Scene, placed: &[Placed], camera: &Camera) -> Self {
        let to_camera = DAffine3::from_mat3(camera.axes.transpose() / camera.distance)
            * DAffine3::from_translation(-camera.eye);
        let mut view = Self { triangles: Vec::new(), parts: Vec::new() };
        for (part, Placed { node, mesh, transform }) in (0..).zip(placed) {
            let transform = to_camera * *transform;
            let normals = transform.matrix3.inverse().transpose().as_mat3();
            view.parts.push(Part { node: *node, normals });
            let place =
                |at: &[f32; 3]| transform.transform_point3(at.map(f64::from).into()).as_vec3();
            for primitive in &scene.meshes[*mesh].primitives {
                let points: Vec<Vec3> = primitive.positions.iter().map(place).collect();
                let material = primitive.material.and_then(|index| scene.materials.get(index));
                let is_clear = material.is_some_and(|material| material.colour.w < 1.0);
                view.triangles.extend(primitive.triangles.iter().map(|&vertices| {
                    let corners = vertices.map(|vertex| points[vertex as usize]);
                    Triangle { corners, vertices, primitive, part, is_clear }
                }));
            }
        }
        view
    }

    /// Either the solid triangles or the see-through ones.
    pub fn raster(&self, [width, height]: [usize; 2], clear: bool) -> Raster {
        let mut raster = Raster::new(width, height, NOTHING);
        for (index, triangle) in (0..).zip(&self.triangles).filter(|(_, t)| t.is_clear == clear) {
            raster.fill_in_perspective(triangle.corners, FOCAL * height as f64, index);
        }
        raster
    }
}
