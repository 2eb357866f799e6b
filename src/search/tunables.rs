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
    aspiration_window = 19, 5..=50, 3;
    reverse_futility_margin = 56, 20..=150, 8;
    reverse_futility_improving = 69, 0..=180, 10;
    razoring_margin = 290, 120..=600, 25;
    null_move_margin = 80, 0..=400, 25;
    null_move_divisor = 200, 80..=400, 20;
    probcut_margin = 218, 100..=400, 20;
    futility_base = 93, 30..=350, 18;
    futility_margin = 105, 40..=220, 10;
    noisy_futility_margin = 102, 40..=220, 10;
    late_move_share = 755, 400..=1100, 40;
    late_move_history = 108, 0..=400, 25;
    history_pruning_margin = 4483, 1000..=8000, 350;
    quiet_exchange_margin = 21, 8..=70, 3;
    noisy_exchange_margin = 112, 40..=180, 8;
    quiescence_futility_margin = 159, 40..=400, 20;
    quiescence_exchange_margin = 97, 0..=200, 12;
    singular_margin = 19, 6..=40, 2;
    double_extension_margin = 23, 2..=60, 4;
    triple_extension_margin = 58, 30..=250, 14;
    pv_extension_margin = 256, 60..=400, 20;
    shallow_extension_margin = 64, 0..=120, 8;
    reduction_base = 636, 200..=1600, 80;
    reduction_slope = 380, 250..=700, 25;
    reduction_number = 22, 0..=80, 6;
    reduction_noisy = 1786, 0..=2400, 140;
    reduction_pv = 518, 0..=1200, 60;
    reduction_alpha_raise = 470, 0..=1500, 90;
    reduction_former_pv = 290, 0..=1600, 100;
    reduction_good_entry = 449, 0..=1500, 90;
    reduction_deep_entry = 377, 0..=1500, 90;
    reduction_bad_entry = 553, 0..=1200, 80;
    reduction_uncertainty = 33, 0..=160, 9;
    reduction_cut_node = 1350, 400..=3000, 150;
    reduction_not_improving = 791, 0..=1800, 120;
    reduction_check = 866, 0..=2000, 140;
    reduction_noisy_hash_move = 817, 0..=2000, 140;
    reduction_refuted_siblings = 837, 0..=2000, 140;
    reduction_history = 115, 40..=260, 12;
    reduction_noisy_history = 176, 40..=320, 16;
    deeper_research_margin = 67, 10..=120, 7;
    hindsight_margin = 186, 40..=300, 18;
    history_bonus = 248, 80..=450, 20;
    history_bonus_cap = 2523, 800..=4000, 140;
    history_penalty = 300, 80..=600, 25;
    history_penalty_cap = 1617, 600..=3200, 140;
    history_penalty_fade = 60, 40..=64, 2;
    evaluation_history = 18, 0..=40, 2;
    pawn_correction = 43, 10..=110, 6;
    non_pawn_correction = 58, 10..=110, 6;
    piece_correction = 24, 0..=90, 6;
    last_move_correction = 64, 0..=110, 6;
    time_first_share = 25, 10..=70, 3;
    time_last_share = 86, 30..=120, 4;
    time_node_share_base = 209, 180..=300, 8;
    time_node_share_slope = 167, 90..=175, 6;
}
