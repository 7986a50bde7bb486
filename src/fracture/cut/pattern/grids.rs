//! Patterns whose cells come in rows: slices and bricks.

use super::{Cell, Cuts, double};
use crate::error::Result;
use crate::fracture::cut::geometry::{Blade, Bounds, Point};
use crate::math::Random;
use crate::types::fracture::FractureDef;

/// What lies between two planes across one axis: its blades, and its least and greatest coordinate.
type Layer = (Vec<Blade>, [f64; 2]);

pub fn slices(
    bounds: &Bounds,
    def: &FractureDef,
    cuts: &mut Cuts,
    random: &mut Random,
) -> Result<Vec<Cell>> {
    let step = cell_size(bounds, def, Point::ONE)?;
    let [xs, ys, zs] = [0, 1, 2].map(|axis| {
        // Each plane strays by under half a step anywhere in the bounds, so no two cross.
        let stray = 0.24 * step[axis].min(bounds.size()) * f64::from(def.jitter);
        let lean = stray / (bounds.extents().length() / 2.0);
        layers(bounds, axis, step[axis], 0.0, 2.0 * stray, |point, normal| {
            let shift = normal * stray * f64::from(random.between(-1.0, 1.0));
            let tilt = random.direction().as_dvec3().reject_from(normal) * lean;
            cuts.add(point + shift, (normal + tilt).normalize())
        })
    });
    Ok(ys.iter().flat_map(|y| course(&xs, y, &zs)).collect())
}

pub fn bricks(bounds: &Bounds, def: &FractureDef, cuts: &mut Cuts) -> Result<Vec<Cell>> {
    let runs_along_x = bounds.extents().x >= bounds.extents().z;
    let shape = if runs_along_x {
        Point::new(2.0, 1.0, 2.0 / 1.5)
    } else {
        Point::new(2.0 / 1.5, 1.0, 2.0)
    };
    let step = cell_size(bounds, def, shape)?;
    let mut even = |axis: usize, shift: f64| {
        layers(bounds, axis, step[axis], shift, 0.0, |point, normal| cuts.add(point, normal))
    };
    let mut cells = Vec::new();
    for (row, y) in even(1, 0.0).iter().enumerate() {
        let shift = if row % 2 == 0 { 0.0 } else { 0.5 };
        cells.extend(course(&even(0, shift), y, &even(2, shift)));
    }
    Ok(cells)
}

/// The def's, or that nearest to `shape` which fills the bounds with about `cells`.
fn cell_size(bounds: &Bounds, def: &FractureDef, shape: Point) -> Result<Point> {
    let (given, extents) = (double(def.cell_size), bounds.extents());
    if given != Point::ZERO {
        let step = Point::select(given.cmpgt(Point::ZERO), given, extents);
        def.check_cell_count((extents / step).ceil().element_product())
            .map_err(|e| e.at("cell_size"))?;
        return Ok(step);
    }
    let (mut counts, wanted) = (Point::ONE, f64::from(def.cells));
    loop {
        let mut more = counts;
        more[(extents / counts / shape).max_position()] += 1.0;
        if more.element_product() - wanted >= wanted - counts.element_product() {
            return Ok(extents / counts);
        }
        counts = more;
    }
}

/// With the first plane `shift` of a step early. An axis that one step spans is left whole.
fn layers(
    bounds: &Bounds,
    axis: usize,
    step: f64,
    shift: f64,
    stray: f64,
    mut cut: impl FnMut(Point, Point) -> Blade,
) -> Vec<Layer> {
    let (low, high) = (bounds.low[axis], bounds.high[axis]);
    let mut layers: Vec<Layer> = vec![(Vec::new(), [low, high])];
    let places = (1..).map(|index| low + (f64::from(index) - shift) * step);
    for place in places.take_while(|place| place.max(low + step) < high - 1e-3 * step) {
        let mut point = bounds.centre();
        point[axis] = place;
        let (blade, last) = (cut(point, Point::AXES[axis]), layers.len() - 1);
        layers[last].0.push(blade);
        layers[last].1[1] = place + stray;
        layers.push((vec![blade.opposite()], [place - stray, high]));
    }
    layers
}

fn course(xs: &[Layer], y: &Layer, zs: &[Layer]) -> Vec<Cell> {
    let cell = |x: &Layer, z: &Layer| {
        let [low, high] = [0, 1].map(|end| Point::new(x.1[end], y.1[end], z.1[end]));
        Cell { blades: [&x.0[..], &y.0, &z.0].concat(), bounds: Bounds { low, high } }
    };
    zs.iter().flat_map(|z| xs.iter().map(move |x| cell(x, z))).collect()
}
