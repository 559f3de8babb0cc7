//! The painter for terminals that show images.

use ratatui::layout::{Rect, Size};
use tiny_skia::{Color, FillRule, LineJoin, Paint, PathBuilder, Pixmap, Stroke, StrokeDash, Transform};

use super::{
    outline::{Colours, DASH, Outline, outlines},
    path::{Path, Segment},
    sheet::Drawing,
};

/// The part of the screen `area`, opaque, where a cell is `cell` pixels in size. `None` if that is no pixels at all.
pub fn paint(drawings: &[Drawing], area: Rect, cell: Size, colours: Colours) -> Option<Pixmap> {
    let pixels = |cells: u16, each: u16| u32::from(cells) * u32::from(each);
    let mut pixmap = Pixmap::new(pixels(area.width, cell.width), pixels(area.height, cell.height))?;
    let opaque = |[red, green, blue]: [u8; 3]| Color::from_rgba8(red, green, blue, 255);
    pixmap.fill(opaque(colours.paper));
    let to_pixels = Transform::from_scale(cell.width.into(), f32::from(cell.height) / 2.0)
        .pre_translate(-f32::from(area.x), -2.0 * f32::from(area.y));
    for (_, outline, colour) in drawings.iter().flat_map(|drawing| outlines(drawing, colours)) {
        let filled = match outline {
            Outline::Disc { centre, radius } => {
                PathBuilder::from_circle(centre.x as f32, centre.y as f32, radius as f32)
            }
            Outline::Fill(path) => built(&path),
            Outline::Stroke { path, width, is_dashed } => stroked(&path, width, is_dashed, cell.width.into()),
        };
        let mut paint = Paint::default();
        paint.set_color(opaque(colour));
        if let Some(filled) = filled.and_then(|filled| filled.transform(to_pixels)) {
            pixmap.fill_path(&filled, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }
    Some(pixmap)
}

fn stroked(path: &Path, width: f64, is_dashed: bool, pixels_a_unit: f32) -> Option<tiny_skia::Path> {
    let mut path = built(path)?;
    if is_dashed {
        path = path.dash(&StrokeDash::new(DASH.map(|length| length as f32).into(), 0.0)?, pixels_a_unit)?;
    }
    path.stroke(&Stroke { width: width as f32, line_join: LineJoin::Round, ..Stroke::default() }, pixels_a_unit)
}

fn built(path: &Path) -> Option<tiny_skia::Path> {
    let mut builder = PathBuilder::new();
    builder.move_to(path.start.x as f32, path.start.y as f32);
    for segment in &path.segments {
        match *segment {
            Segment::Line(end) => builder.line_to(end.x as f32, end.y as f32),
            Segment::Curve(spots) => {
                let [first, second, end] = spots.map(|spot| (spot.x as f32, spot.y as f32));
                builder.cubic_to(first.0, first.1, second.0, second.1, end.0, end.1);
            }
        }
    }
    builder.finish()
}
