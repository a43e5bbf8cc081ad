//! The sets of instructions that a processor has.

use fearless_simd::Level;

/// The processor instructions that scan a document. All of them give the same results.
#[derive(Clone, Copy, Debug)]
pub struct Instructions(pub(crate) Option<Level>);

impl Instructions {
    /// Plain byte loops.
    pub const PORTABLE: Self = Instructions(None);

    /// The fastest that this processor has.
    pub fn best() -> Self {
        Instructions(Some(Level::new()))
    }

    /// All that this processor can run, fastest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            best.as_avx512().map(Level::Avx512),
            best.as_avx2().map(Level::Avx2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_sse2().map(Level::Sse2),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [Some(best)];
        levels.into_iter().flatten().map(|level| Instructions(Some(level))).chain([Self::PORTABLE]).collect()
    }

    /// A name for people, such as `AVX2`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(Level::Avx512(_)) => "AVX-512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(Level::Avx2(_)) => "AVX2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(Level::Sse4_2(_)) => "SSE4.2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(Level::Sse2(_)) => "SSE2",
            #[cfg(target_arch = "aarch64")]
            Some(Level::Neon(_)) => "NEON",
            _ => "portable",
        }
    }
}

impl Default for Instructions {
    fn default() -> Self {
        Self::best()
    }
}
