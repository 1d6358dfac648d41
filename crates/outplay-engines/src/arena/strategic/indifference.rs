//! A quick proof that no mixture of some replies leaves a player indifferent among some strategies.
//!
//! By Farkas's lemma, weights on the strategies show it if their sum is negative and yet they earn
//! at least 0 against each reply. Floating point guesses the weights, and integers check them.

const MOST: usize = 24;

/// `payoffs` are positive. False says nothing.
pub fn is_impossible(payoffs: &[Vec<i64>], used: &[usize], replies: &[usize]) -> bool {
    let size = used.len();
    if size != replies.len() || size > MOST {
        return false;
    }
    // A compiler that knows the bound unrolls every loop below, which takes it 7 seconds.
    let size = std::hint::black_box(size);
    // Exchanging each row with its column leaves the inverse. A poor pivot only spoils the guess.
    let mut cells = [0.0; MOST * MOST];
    let cells = &mut cells[..size * size];
    for (cells, &row) in cells.chunks_exact_mut(size).zip(used) {
        cells.iter_mut().zip(replies).for_each(|(cell, &at)| *cell = payoffs[row][at] as f64);
    }
    let lead = &mut [0.0; MOST][..size];
    for step in 0..size {
        let scale = 1.0 / std::mem::replace(&mut cells[step * size + step], 1.0);
        lead.iter_mut().zip(&cells[step * size..]).for_each(|(lead, cell)| *lead = cell * scale);
        for cells in cells.chunks_exact_mut(size) {
            let factor = std::mem::take(&mut cells[step]);
            cells.iter_mut().zip(&*lead).for_each(|(cell, above)| *cell -= factor * above);
        }
        cells[step * size..][..size].copy_from_slice(lead);
    }
    let sums = cells.chunks_exact(size).map(|row| (row.iter().sum::<f64>(), row));
    let Some((sum, row)) = sums.min_by(|a, b| a.0.total_cmp(&b.0)) else { return false };
    // Half of what the sum can spare makes up for rounding.
    let scale = 2f64.powi(40) / row.iter().map(|it| it.abs()).sum::<f64>();
    let weights = &mut [0; MOST][..size];
    for (weight, cell) in weights.iter_mut().zip(row) {
        *weight = i128::from(
            (((cell - sum / (2 * size) as f64) * scale) as i64).clamp(-1 << 48, 1 << 48),
        );
    }
    let earned = |&at: &usize| -> i128 {
        weights.iter().zip(used).map(|(weight, &row)| weight * i128::from(payoffs[row][at])).sum()
    };
    weights.iter().sum::<i128>() < 0 && replies.iter().all(|at| earned(at) >= 0)
}
