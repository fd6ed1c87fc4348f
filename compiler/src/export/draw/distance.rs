//! How far each place of a picture is from the nearest of some others.

/// Turns a picture of zeros and infinities into distances from the zeros, to within 4%.
pub fn spread(distances: &mut [f32], width: usize) {
    const STRAIGHT: f32 = 0.96;
    const DIAGONAL: f32 = 1.36;
    let least = |a: f32, b: f32| if b < a { b } else { a };
    // The second sweep runs on the picture turned upside down.
    for _ in 0..2 {
        let mut above = vec![f32::INFINITY; width + 2];
        for row in distances.chunks_exact_mut(width) {
            for (distance, near) in row.iter_mut().zip(above.windows(3)) {
                *distance =
                    least(least(*distance, near[1] + STRAIGHT), least(near[0], near[2]) + DIAGONAL);
            }
            let mut before = f32::INFINITY;
            for distance in &mut *row {
                before = least(*distance, before + STRAIGHT);
                *distance = before;
            }
            above[1..=width].copy_from_slice(row);
        }
        distances.reverse();
    }
}
