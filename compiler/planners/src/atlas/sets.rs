//! Disjoint sets, and the trees that joining them leaves.

/// Union–find. A set is known by its smallest member.
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    #[inline]
    pub fn find(&mut self, mut member: usize) -> usize {
        loop {
            let parent = self.0[member] as usize;
            let grandparent = self.0[parent];
            if grandparent as usize == parent {
                return parent;
            }
            self.0[member] = grandparent;
            member = grandparent as usize;
        }
    }

    /// Joins the sets of two members, and says whether they were apart.
    #[inline]
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b) as u32;
        a != b
    }

    /// Each member's set, numbered from 0 in the order of their first members, and their count.
    pub fn numbered(mut self) -> (Vec<u32>, usize) {
        let mut count = 0;
        for member in 0..self.0.len() {
            // A parent comes before its children, so it already holds the number.
            let parent = self.0[member] as usize;
            self.0[member] = if parent == member { count } else { self.0[parent] };
            count += u32::from(parent == member);
        }
        (self.0, count as usize)
    }
}

/// An edge of a rooted tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    pub child: u32,
    pub parent: u32,
    pub edge: u32,
}

/// Points the edges of a forest towards its roots, children before their parents. A tree may have
/// one root; without any it takes some node.
pub(crate) fn branches(
    is_root: &[bool],
    edges: impl Iterator<Item = (u32, [u32; 2])>,
) -> Vec<Branch> {
    // A leaf has one edge left, so the exclusive or of all its edges and neighbours names them.
    let mut nodes: Vec<[u32; 3]> =
        is_root.iter().map(|&root| [u32::from(root) << 30, 0, 0]).collect();
    for (edge, [a, b]) in edges {
        for (node, other) in [(a, b), (b, a)] {
            let [degree, edges, others] = nodes[node as usize];
            nodes[node as usize] = [degree + 1, edges ^ edge, others ^ other];
        }
    }
    let mut leaves = vec![0; nodes.len() + 1];
    let mut count = 0;
    for (node, [degree, ..]) in nodes.iter().enumerate() {
        leaves[count] = node as u32;
        count += usize::from(*degree == 1);
    }
    let (mut found, mut next) = (Vec::with_capacity(nodes.len()), 0);
    while next < count {
        let child = leaves[next];
        next += 1;
        if let [1, edge, parent] = nodes[child as usize] {
            let [degree, edges, others] = nodes[parent as usize];
            nodes[parent as usize] = [degree - 1, edges ^ edge, others ^ child];
            leaves[count] = parent;
            count += usize::from(degree == 2);
            found.push(Branch { child, parent, edge });
        }
    }
    found
}
