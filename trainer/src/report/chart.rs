//! One chart as inline SVG. Its title and legend are HTML, so the drawing holds no user's text.

use std::ops::Range;

use anyhow::Result;
use plotters::prelude::*;

use super::html::element;

/// From Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115), RGBColor(204, 121, 167)];
const GUIDE: RGBColor = RGBColor(160, 168, 178);
const GRID: RGBColor = RGBColor(232, 235, 239);
const INK: RGBColor = RGBColor(85, 95, 108);

/// With more points than this, a line shows no dots.
const MOST_DOTS: usize = 30;

pub type Point = (f64, f64);

#[derive(Clone, Copy, PartialEq)]
pub enum Stroke {
    Line,
    /// A grey line to compare with.
    Guide,
    /// One large dot.
    Marker,
}

pub struct Series {
    /// Empty for one that needs no legend.
    pub name: String,
    pub stroke: Stroke,
    pub points: Vec<Point>,
}

impl Series {
    pub fn new(name: &str, stroke: Stroke, points: impl IntoIterator<Item = Point>) -> Self {
        let points = points.into_iter().filter(|(x, y)| x.is_finite() && y.is_finite()).collect();
        Self { name: name.to_owned(), stroke, points }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    /// From 0 to 1.
    Share(&'static str),
    /// Whole numbers, as far as the data goes.
    Count(&'static str),
    /// From 0, as far as the data goes.
    Amount(&'static str),
}

impl Axis {
    fn name(self) -> &'static str {
        let (Self::Share(name) | Self::Count(name) | Self::Amount(name)) = self;
        name
    }

    fn range(self, values: impl Iterator<Item = f64>) -> Range<f64> {
        let (low, high) = values.fold((0.0, 0.0), |(low, high), value| (value.min(low), value.max(high)));
        match self {
            Self::Share(_) => 0.0..1.0,
            Self::Count(_) => {
                // Keeps a guide at either end apart from the frame.
                let room = (high.max(2.0) - 1.0) * 0.03;
                1.0 - room..high.max(2.0) + room
            }
            Self::Amount(_) if high > low => low..high + (high - low) * 0.05,
            Self::Amount(_) => 0.0..1.0,
        }
    }

    fn tick(self, value: f64) -> String {
        match self {
            Self::Count(_) if value.fract().abs() > 1e-6 => String::new(),
            _ if value != 0.0 && value.abs() < 0.01 => format!("{value:.1e}").replace(".0e", "e"),
            _ => (value as f32).to_string(),
        }
    }
}

pub fn figure(title: &str, x: Axis, y: Axis, series: &[Series]) -> Result<String> {
    let mut palette = COLOURS.into_iter().cycle();
    let mut colour = |series: &Series| if series.stroke == Stroke::Guide { None } else { palette.next() };
    let coloured: Vec<_> = series.iter().map(|series| (series, colour(series).unwrap_or(GUIDE))).collect();
    let named = coloured.iter().filter(|(series, _)| !series.name.is_empty() && !series.points.is_empty());
    let legend: String = named
        .map(|(series, RGBColor(r, g, b))| {
            element(&format!("li style='--key:rgb({r},{g},{b})'"), &series.name)
        })
        .collect();
    let (caption, svg) = (element("figcaption", title), draw(x, y, &coloured)?);
    Ok(format!("<figure>{caption}{svg}<ul class=legend>{legend}</ul></figure>\n"))
}

fn draw(x: Axis, y: Axis, coloured: &[(&Series, RGBColor)]) -> Result<String> {
    let points = || coloured.iter().flat_map(|(series, _)| &series.points);
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (460, 290)).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(8)
            .margin_right(18)
            .x_label_area_size(40)
            .y_label_area_size(62)
            .build_cartesian_2d(x.range(points().map(|p| p.0)), y.range(points().map(|p| p.1)))?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(GUIDE)
            .x_labels(7)
            .y_labels(6)
            .x_desc(x.name())
            .y_desc(y.name())
            .x_label_formatter(&|value| x.tick(*value))
            .y_label_formatter(&|value| y.tick(*value))
            .label_style(("sans-serif", 15).into_font().color(&INK))
            .draw()?;
        for (Series { stroke, points, .. }, colour) in coloured {
            let (width, radius) = match stroke {
                Stroke::Line => (2, (points.len() <= MOST_DOTS).then_some(3)),
                Stroke::Guide => (1, None),
                Stroke::Marker => (0, Some(6)),
            };
            chart.draw_series(LineSeries::new(points.iter().copied(), colour.stroke_width(width)))?;
            if let Some(radius) = radius {
                chart.draw_series(points.iter().map(|&point| Circle::new(point, radius, colour.filled())))?;
            }
        }
        area.present()?;
    }
    Ok(svg)
}
