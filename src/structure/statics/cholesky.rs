//! Factors a stiffness matrix with faer.

use faer::{
    Conj, MatMut, Par, Side,
    dyn_stack::{MemBuffer, MemStack},
    perm::PermRef,
    sparse::{
        SparseColMatRef, SymbolicSparseColMatRef,
        linalg::{
            amd,
            cholesky::{LltRef, SymbolicCholesky, SymmetricOrdering, factorize_symbolic_cholesky},
        },
    },
};

use super::{algebra::Wrench, matrix::Matrix};

/// The diagonal grows by this share, which keeps rounding from spoiling the factor of a very slender structure.
const FIRMING: f64 = 1e-14;

/// An order of the nodes that keeps the factor sparse, and what the factor then costs.
pub struct Order {
    nodes: Vec<u32>,
    places: Vec<u32>,
    pub factoring_work: u64,
    pub solving_work: u64,
}

pub struct Factor {
    symbolic: SymbolicCholesky<u32>,
    values: Vec<f64>,
    pub solving_work: u64,
}

impl Order {
    pub fn of(matrix: &Matrix) -> Option<Self> {
        let count = matrix.len();
        let pattern = SymbolicSparseColMatRef::new_checked(count, count, &matrix.starts, None, &matrix.columns);
        let (mut nodes, mut places) = (vec![0; count], vec![0; count]);
        let mut scratch = MemBuffer::new(amd::order_scratch::<u32>(count, matrix.columns.len()));
        let cost =
            amd::order(&mut nodes, &mut places, pattern, Default::default(), MemStack::new(&mut scratch)).ok()?;
        let blocks = cost.n_div as u64 + count as u64;
        // Dense kernels do several multiplications in the time of one operation elsewhere.
        Some(Self {
            nodes,
            places,
            factoring_work: 150 * cost.n_mult_subs_ldl as u64 + 5000 * blocks,
            solving_work: 700 * blocks,
        })
    }
}

impl Factor {
    pub fn of(matrix: &Matrix, order: &Order) -> Option<Self> {
        let size = 6 * matrix.len();
        let entries = 36 * matrix.blocks.len() + 21 * matrix.len();
        let (mut starts, mut rows, mut values) = (vec![0], Vec::with_capacity(entries), Vec::with_capacity(entries));
        for (node, freedom) in (0..size).map(|column| (column / 6, column % 6)) {
            for (other, block) in matrix.row(node) {
                rows.extend(6 * other as u32..6 * other as u32 + 6);
                values.extend(block.row(freedom));
            }
            let mut own = matrix.diagonal[node].row(freedom);
            own[freedom] *= 1.0 + FIRMING;
            rows.extend(6 * node as u32..=(6 * node + freedom) as u32);
            values.extend_from_slice(&own[..=freedom]);
            starts.push(u32::try_from(rows.len()).ok()?);
        }
        let pattern = SymbolicSparseColMatRef::new_checked(size, size, &starts, None, &rows);
        let [forward, back] = [&order.nodes, &order.places]
            .map(|nodes| Vec::from_iter(nodes.iter().flat_map(|node| 6 * node..6 * node + 6)));
        let ordering = SymmetricOrdering::Custom(PermRef::new_checked(&forward, &back, size));
        let symbolic = factorize_symbolic_cholesky(pattern, Side::Upper, ordering, Default::default()).ok()?;

        let mut factor = vec![0.0; symbolic.len_val()];
        let mut scratch = MemBuffer::new(symbolic.factorize_numeric_llt_scratch::<f64>(Par::Seq, Default::default()));
        let (upper, stack) = (SparseColMatRef::new(pattern, &values), MemStack::new(&mut scratch));
        symbolic
            .factorize_numeric_llt(
                &mut factor,
                upper,
                Side::Upper,
                Default::default(),
                Par::Seq,
                stack,
                Default::default(),
            )
            .ok()?;
        Some(Self { symbolic, values: factor, solving_work: order.solving_work })
    }

    pub fn solve(&self, loads: &[Wrench]) -> Vec<Wrench> {
        let mut values: Vec<f64> = loads.iter().flat_map(|load| load.to_array()).collect();
        let column = MatMut::from_column_major_slice_mut(&mut values, 6 * loads.len(), 1);
        let mut scratch = MemBuffer::new(self.symbolic.solve_in_place_scratch::<f64>(1, Par::Seq));
        let factor = LltRef::new(&self.symbolic, &self.values);
        factor.solve_in_place_with_conj(Conj::No, column, Par::Seq, MemStack::new(&mut scratch));
        values.chunks(6).map(Wrench::from_slice).collect()
    }
}
