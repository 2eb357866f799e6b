//! The numbers that shape the search: constants normally, UCI options with the `tune` feature.
//!
//! Margins are in evaluation units, and reductions in 1,024ths of a ply.

#[cfg(feature = "tune")]
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

#[cfg(feature = "tune")]
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
    pub step: i32,
    value: AtomicI32,
}

#[cfg(feature = "tune")]
impl Tunable {
    pub fn set(&self, value: i32) {
        self.value.store(value, Relaxed);
    }
}

#[cfg(feature = "tune")]
pub fn find(name: &str) -> Option<&'static Tunable> {
    ALL.iter().find(|tunable| tunable.name.eq_ignore_ascii_case(name))
}

/// OpenBench's SPSA input, a line for each tunable. It refuses a last newline.
#[cfg(feature = "tune")]
pub fn spsa_input() -> String {
    let line = |Tunable { name, default, min, max, step, .. }: &Tunable| {
        format!("{name}, int, {default}, {min}, {max}, {step}, 0.002")
    };
    ALL.iter().map(line).collect::<Vec<_>>().join("\n")
}

macro_rules! tunables {
    ($($name:ident = $default:literal, $min:literal..=$max:literal, $step:literal;)*) => {
        #[cfg(feature = "tune")]
        #[allow(non_camel_case_types)]
        enum Index { $($name),* }

        #[cfg(feature = "tune")]
        pub static ALL: [Tunable; [$($default),*].len()] = [$(Tunable {
            name: stringify!($name),
            default: $default,
            min: $min,
            max: $max,
            step: $step,
            value: AtomicI32::new($default),
        }),*];

        $(
            #[inline(always)]
            pub(super) fn $name() -> i32 {
                #[cfg(feature = "tune")]
                return ALL[Index::$name as usize].value.load(Relaxed);
                #[cfg(not(feature = "tune"))]
                $default
            }
        )*
    };
}

tunables! {
    // The root
    aspiration_average_margin = 100, 30..=250, 12;
    aspiration_divisor = 16_384, 6000..=40_000, 1600;
    aspiration_window = 13, 5..=50, 3;

    // The evaluation
    material_scale = 16, 0..=64, 4;
    standstill_begin = 26, 8..=100, 2;
    standstill_length = 10, 4..=100, 2;

    // Pruning a node
    hash_surprise_depth = 6, 0..=10, 1;
    improving_margin = 40, 0..=2000, 12;
    null_move_depth = 3, 1..=250, 1;
    null_move_depth_margin = 22, 0..=50, 3;
    null_move_divisor = 200, 80..=400, 20;
    null_move_improving = 19, 0..=80, 8;
    null_move_margin = 80, 0..=400, 25;
    null_move_most_thirds = 10, 3..=21, 2;
    null_move_thirds = 15, 6..=21, 1;
    null_move_verification_depth = 14, 8..=24, 1;
    probcut_depth = 5, 3..=8, 1;
    probcut_divisor = 300, 120..=600, 25;
    probcut_improving = 70, 0..=140, 8;
    probcut_margin = 218, 100..=400, 20;
    razoring_depth = 4, 1..=8, 1;
    razoring_margin = 290, 120..=600, 25;
    razoring_most_alpha = 2000, 500..=4000, 180;
    reverse_futility_depth = 9, 4..=16, 1;
    reverse_futility_floor = 20, 0..=60, 5;
    reverse_futility_growth = 6, 0..=16, 2;
    reverse_futility_improving = 69, 0..=180, 10;
    reverse_futility_margin = 56, 20..=150, 8;
    uncertainty_margin = 13, 0..=32, 2;
    usual_uncertainty = 30, 0..=80, 6;

    // Pruning a move
    futility_base = 86, 30..=350, 18;
    futility_depth = 8, 4..=14, 1;
    futility_former_pv = 30, 0..=100, 10;
    futility_history = 256, 80..=600, 25;
    futility_margin = 105, 40..=220, 10;
    futility_node_depth = 8, 0..=30, 3;
    futility_policy = 1810, 0..=16_000, 900;
    history_pruning_depth = 5, 0..=9, 1;
    history_pruning_margin = 4483, 1000..=8000, 350;
    history_pruning_policy = 2170, 0..=12_000, 700;
    late_move_base = 15, 6..=2000, 2;
    late_move_growth = 9, 3..=16, 1;
    late_move_history = 108, 0..=400, 25;
    late_move_improvement = 11, 0..=20, 1;
    late_move_most_gain = 180, 60..=400, 16;
    late_move_most_loss = 80, 0..=200, 10;
    late_move_policy = 2807, 0..=24_000, 1400;
    late_move_share = 450, 250..=1100, 40;
    likely_depth_history = 5300, 2500..=10_000, 400;
    noisy_exchange_history = 140, 40..=300, 14;
    noisy_exchange_margin = 112, 40..=180, 8;
    noisy_futility_base = 30, 0..=120, 10;
    noisy_futility_depth = 8, 3..=14, 1;
    noisy_futility_history = 24, 10..=80, 3;
    noisy_futility_margin = 102, 40..=220, 10;
    quiet_exchange_margin = 21, 8..=70, 3;

    // Quiescence
    quiescence_exchange_divisor = 7, 2..=16, 1;
    quiescence_exchange_margin = 97, 0..=200, 12;
    quiescence_futility_margin = 159, 40..=400, 20;
    quiescence_most_deficit = 2000, 500..=4000, 180;

    // Extensions
    cut_node_negative_extension = 2, 1..=3, 1;
    double_extension_margin = 23, 0..=60, 4;
    late_move_extension = 0, 0..=3, 1;
    late_move_pv_extension = 1, 0..=4, 1;
    negative_extension = 3, 1..=3, 1;
    noisy_double_extension_margin = 23, 0..=120, 6;
    pv_hash_move_depth = 2, 1..=250, 1;
    pv_extension_margin = 256, 60..=400, 20;
    shallow_extension_margin = 64, 0..=120, 8;
    singular_depth = 6, 4..=10, 1;
    singular_exact_margin = 10, 2..=30, 2;
    singular_former_pv = 19, 0..=40, 3;
    singular_margin = 19, 6..=40, 2;
    triple_extension_margin = 58, 0..=250, 14;

    // Reductions
    alpha_raise_depth = 14, 3..=20, 1;
    deeper_research_margin = 67, 10..=120, 7;
    hindsight_extension_margin = 20, -40..=80, 8;
    hindsight_margin = 186, 40..=300, 18;
    iterative_reduction_depth = 6, 2..=10, 1;
    first_move_reduction_bar = 3500, 1500..=20_000, 250;
    reduction_alpha_raise = 470, 0..=1500, 90;
    reduction_bad_entry = 553, 0..=1200, 80;
    reduction_base = 570, 200..=1600, 80;
    reduction_check = 866, 0..=2000, 140;
    reduction_cut_node = 1350, 400..=3000, 150;
    reduction_deep_entry = 377, 0..=1500, 90;
    reduction_former_pv = 290, 0..=2400, 100;
    reduction_good_entry = 449, 0..=1500, 90;
    reduction_history = 107, 40..=260, 12;
    reduction_noisy = 1786, 0..=2400, 140;
    reduction_noisy_hash_move = 817, 0..=2000, 140;
    reduction_noisy_history = 176, 40..=320, 16;
    reduction_not_improving = 791, 0..=1800, 120;
    reduction_number = 22, 0..=80, 6;
    reduction_policy = 246, 0..=1600, 100;
    reduction_pv = 518, 0..=1200, 60;
    reduction_refuted_siblings = 837, 0..=2000, 140;
    reduction_slope = 380, 250..=700, 25;
    reduction_uncertainty = 33, 0..=160, 9;
    reduction_usual_uncertainty = 40, 0..=100, 6;
    shallower_research_margin = 17, 0..=40, 3;

    // Ordering; the weights of histories are in sixteenths
    good_noisy_history = 36, 16..=100, 4;
    good_noisy_margin = 13, -60..=80, 10;
    ordering_distant_move = 6, 0..=20, 2;
    ordering_last_move = 25, 8..=31, 3;
    ordering_pawns = 12, 0..=24, 2;
    ordering_policy = 17, 0..=50, 2;
    ordering_second_last_move = 20, 4..=31, 2;
    ordering_victim = 29, 8..=60, 3;
    policy_head_share = 10, 0..=1000, 2;
    pruning_last_move = 16, 8..=40, 2;
    pruning_second_last_move = 16, 4..=32, 2;

    // Histories and corrections
    correction_rate = 32, 12..=64, 4;
    evaluation_history = 18, 0..=40, 2;
    evaluation_history_gain = 180, 40..=300, 14;
    evaluation_history_loss = 130, 40..=300, 14;
    evaluation_history_offset = 20, -20..=80, 6;
    fail_low_surprise = 100, 30..=200, 10;
    history_bonus = 200, 80..=450, 20;
    history_bonus_cap = 2523, 800..=4000, 140;
    history_penalty = 240, 80..=600, 25;
    history_penalty_cap = 1617, 600..=3200, 140;
    history_penalty_fade = 60, 40..=64, 2;
    last_move_correction = 64, 0..=110, 6;
    non_pawn_correction = 58, 10..=110, 6;
    pawn_correction = 43, 10..=110, 6;
    piece_correction = 24, 0..=90, 6;

    // Time
    time_changes = 20, 0..=60, 4;
    time_first_share = 25, 10..=70, 3;
    time_last_move_drop = 210, 80..=500, 20;
    time_last_share = 86, 30..=120, 4;
    time_node_share_base = 209, 180..=300, 8;
    time_node_share_slope = 167, 90..=175, 6;
    time_value_drop = 90, 40..=200, 8;
}
