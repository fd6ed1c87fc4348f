//! `strate.png`: the lit view, the plan and the cut, under the strate's facts.

use glam::{Vec2, Vec3Swizzles};
use seasonc_runtime::strate::{HALF_SIDE, Strate};

use super::camera::Camera;
use super::maps::{self, Cut, ROUTE};
use super::scene::Scene;
use crate::export::draw::{Canvas, Colour, Font, Pen, TextStyle};

const PAPER: Colour = Colour::hex(0x111318);
const INK: Colour = Colour::hex(0xece7dc);
const NOTE: TextStyle = TextStyle::new(Font::Sans, 15.0, Colour::hex(0x9a9ca6));

const GAP: u32 = 16;
const HEADER: u32 = 88;
const VIEW: [u32; 2] = [1088, 612];
const PLAN: u32 = VIEW[1];
const WIDTH: u32 = VIEW[0] + GAP + PLAN;

/// The lit view, the plan and the cut, with the route.
pub fn sheet(strate: &Strate) -> Canvas {
    let scene = Scene::new(strate);
    let (camera, cut) = rayon::join(|| Camera::best(&scene), || Cut::best(&scene));
    let (view, section) = (camera.shoot(&scene, VIEW[0], VIEW[1]), cut.draw(&scene, WIDTH, 640));
    let mut plan = maps::plan(&scene, PLAN);
    mark(&mut plan, camera, cut);

    let second_row = HEADER + PLAN + GAP;
    let mut sheet = Canvas::new(WIDTH + 2 * GAP, second_row + section.height() + 44, PAPER);
    for (picture, x, y) in
        [(&view, GAP, HEADER), (&plan, VIEW[0] + 2 * GAP, HEADER), (&section, GAP, second_row)]
    {
        sheet.paste([x as i32, y as i32], picture);
    }
    title(&mut sheet, &scene);
    legend(&mut sheet);
    sheet
}

/// Shows on the plan where the other two pictures were taken.
fn mark(plan: &mut Canvas, camera: Camera, cut: Cut) {
    let place = |point| maps::plan_place(point, PLAN);
    let ends = [-HALF_SIDE, HALF_SIDE].map(|reach| place(cut.middle + cut.along * reach));
    plan.line(&ends, Pen::new(Colour::WHITE.alpha(0.55), 1.0).dashed(7.0, 6.0));
    let edge =
        |turn| camera.forward.xy().normalize_or(Vec2::X).rotate(Vec2::from_angle(turn)).extend(0.0);
    let wedge =
        [camera.eye + edge(-0.73) * 13.0, camera.eye, camera.eye + edge(0.73) * 13.0].map(place);
    plan.polygon(&wedge, Colour::WHITE.alpha(0.25));
    plan.line(&wedge, Pen::new(Colour::WHITE, 1.5));
}

fn title(sheet: &mut Canvas, scene: &Scene) {
    let row = &scene.strate.plan().strate;
    sheet.text([GAP as f32, 46.0], &row.name, TextStyle::new(Font::Serif, 34.0, INK));
    let mut facts = vec![format!("Strate {}", row.depth), row.recipe.clone()];
    facts.push(format!("{} m to {} m", row.top_mm / 1000, row.bottom_mm / 1000).replace('-', "−"));
    facts.push(format!("a route of {} m", scene.feet.len()));
    facts.extend(row.boss.then(|| "a boss arena".to_owned()));
    facts.extend(
        row.passage.map(|passage| format!("way down: {passage}, {} boundary", row.boundary)),
    );
    sheet.text([GAP as f32, 73.0], &facts.join("  ·  "), NOTE);
}

fn legend(sheet: &mut Canvas) {
    let (mut x, y) = (GAP as f32, sheet.height() as f32 - 22.0);
    let keys = [
        (Pen::new(ROUTE, 2.2), "the route, from its ring to its dot"),
        (Pen::new(ROUTE, 1.8).dashed(0.1, 5.3), "where it is hidden"),
        (Pen::new(Colour::WHITE.alpha(0.7), 1.0).dashed(7.0, 6.0), "the line of the cut"),
    ];
    for (pen, meaning) in keys {
        sheet.line(&[[x, y], [x + 33.0, y]], pen);
        sheet.text([x + 42.0, y + 5.0], meaning, NOTE);
        x += 74.0 + NOTE.width(meaning);
    }
    let scale = format!("The plan is {} m square, with north up", HALF_SIDE * 2.0);
    sheet.text([(WIDTH + GAP) as f32 - NOTE.width(&scale), y + 5.0], &scale, NOTE);
}
