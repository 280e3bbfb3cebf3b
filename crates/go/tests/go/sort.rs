use healthtrace_go::sort::{Action, Sorter};

type Less = fn(&i32, &i32) -> bool;

/// Sorts, and gives the number of calls and a hash of their sequence.
pub fn sort(items: &mut [i32], mut less: impl FnMut(&i32, &i32) -> bool) -> (u32, u64) {
    let mut sorter = Sorter::new(items.len());
    let (mut calls, mut hash, mut answer) = (0, 0u64, None);
    loop {
        let code = match sorter.step(answer.take()) {
            Action::Less(i, j) => {
                answer = Some(less(&items[i], &items[j]));
                i * 100_003 + j
            }
            Action::Swap(i, j) => {
                items.swap(i, j);
                i * 100_003 + j + 7
            }
            Action::Done => break,
        };
        calls += 1;
        hash = hash.wrapping_mul(1_000_003).wrapping_add(code as u64);
    }
    assert_eq!(sorter.step(None), Action::Done);
    (calls, hash)
}

#[test]
fn makes_the_calls_that_go_makes() {
    let cases: &[(i32, i32, i32, Less, u32, u64)] = &[
        (0, 1, 2, i32::lt, 0, 0),
        (12, 7, 13, i32::lt, 41, 2625719453275888956),
        (13, 7, 13, i32::lt, 60, 7293176968377192961),
        (200, 1, 1000, i32::lt, 211, 3357728217135049096),
        (200, 999, 1000, i32::lt, 709, 13816072327363724238),
        (200, 37, 101, i32::lt, 2116, 4793563499058876533),
        (200, 7, 3, i32::lt, 672, 15848490874630346756),
        (200, 7, 3, i32::le, 6869, 5426734169818572268),
        (200, 1, 2, |_, _| true, 8227, 2299541424411636790),
        (60, 1, 2, |_, _| false, 71, 16840041737434026873),
    ];
    for &(len, step, modulus, less, calls, hash) in cases {
        let mut items: Vec<i32> = (0..len).map(|i| i * step % modulus).collect();
        assert_eq!(
            sort(&mut items, less),
            (calls, hash),
            "{len}, {step}, {modulus}"
        );
    }
}
