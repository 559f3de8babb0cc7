//! Upright bars side by side, for where nodes cannot have a row each.

use ratatui::{layout::Rect, text::Span};

use super::painter::Painter;
use crate::analysis::{Measurement, Metric, RowIndex};

const LOWER_EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// How many eighths of the `cell`th cell a bar of `cells` fills. Anything at all shows.
fn eighths(cells: f64, cell: usize) -> usize {
    (((cells - cell as f64) * 8.0).round().clamp(0.0, 8.0) as usize).max(usize::from(cell == 0 && cells > 0.0))
}

/// One upright bar for each of `rows`, as high as the node is full, with a line at the fair share.
/// Where nodes outnumber columns, each column shows the fullest of several. `top` is the fullness at the top.
pub fn draw(painter: &mut Painter, area: Rect, measurement: &Measurement, rows: &[RowIndex], metric: Metric, top: f64) {
    if rows.is_empty() || area.is_empty() {
        return;
    }
    let (palette, height) = (painter.palette, f64::from(area.height));
    let fullness = |row: RowIndex| measurement.fullness(&measurement.rows[row], metric).unwrap_or(0.0);
    let (left, pitch, columns) = columns_for(area, rows.len());
    // The line runs through the middle of a cell, so the scale must put a fair share there.
    let fair_level = (height / top - 0.5) as usize;
    let cells_a_share = (fair_level as f64 + 0.5).min(height / top);
    for column in 0..columns {
        let first = column * rows.len() / columns;
        let group = &rows[first..((column + 1) * rows.len() / columns).max(first + 1)];
        let row = group.iter().copied().max_by(|&a, &b| fullness(a).total_cmp(&fullness(b))).unwrap_or(rows[first]);
        let is_gap = pitch > 1 && column % pitch == pitch - 1;
        let style =
            if rows.len() > columns { palette.theme.muted() } else { palette.row_hue(measurement, Some(row)).full };
        for level in 0..usize::from(area.height) {
            let (x, y) = (left + column as u16, area.bottom() - 1 - level as u16);
            match if is_gap { 0 } else { eighths(fullness(row) * cells_a_share, level) } {
                0 if level == fair_level && area.height > 2 => painter.cell(x, y, '╌', palette.theme.faint()),
                filled => painter.cell(x, y, LOWER_EIGHTHS[filled], style),
            }
        }
    }
}

/// Where a profile of `nodes` starts, the columns for each node, and those for all.
fn columns_for(area: Rect, nodes: usize) -> (u16, usize, usize) {
    let pitch = (usize::from(area.width) / nodes.max(1)).clamp(1, 4);
    let columns = usize::from(area.width).min(nodes * pitch);
    (area.x + (area.width - columns as u16) / 2, pitch, columns)
}

/// Each node's tag, if all have room.
pub fn draw_tags(painter: &mut Painter, area: Rect, measurement: &Measurement, rows: &[RowIndex]) {
    let ((left, pitch, _), palette) = (columns_for(area, rows.len()), painter.palette);
    let names = || rows.iter().map(|&row| &measurement.rows[row].name);
    if names().all(|name| palette.tag(name).len() < pitch) {
        let tags = names().map(|name| Span::styled(format!("{:pitch$}", palette.tag(name)), palette.hue(name).full));
        painter.line(Rect { x: left, width: area.right() - left, ..area }, 0, tags.collect::<Vec<_>>());
    }
}
