//! Finds the way across a 32x20 maze by a breadth-first search, from four places.

struct Rng(u16);

impl Rng {
    fn next(&mut self) -> u8 {
        self.0 ^= self.0 << 7;
        self.0 ^= self.0 >> 9;
        self.0 ^= self.0 << 8;
        self.0 as u8
    }
}

const WIDTH: usize = 32;
const HEIGHT: usize = 20;
const WALL: u8 = 255;
const UNSEEN: u8 = 254;
const GOAL: usize = (HEIGHT - 2) * WIDTH + WIDTH - 2;

type Maze = [u8; WIDTH * HEIGHT];

fn neighbours(cell: usize) -> [usize; 4] {
    [cell - 1, cell + 1, cell - WIDTH, cell + WIDTH]
}

/// Gives each cell that can be reached its distance from `start`, and counts them.
fn flood(maze: &mut Maze, start: usize) -> u16 {
    for cell in maze.iter_mut().filter(|cell| **cell != WALL) {
        *cell = UNSEEN;
    }
    let mut queue = [0u16; 64];
    let (mut head, mut tail, mut reached) = (0u8, 1u8, 0);
    queue[0] = start as u16;
    maze[start] = 0;
    while head != tail {
        let cell = usize::from(queue[usize::from(head)]);
        head = (head + 1) % 64;
        reached += 1;
        let distance = maze[cell] + 1;
        for next in neighbours(cell) {
            if maze[next] == UNSEEN {
                maze[next] = distance;
                queue[usize::from(tail)] = next as u16;
                tail = (tail + 1) % 64;
            }
        }
    }
    reached
}

/// Walks from the goal to the start, and adds up the cells on the way.
fn walk_back(maze: &Maze) -> u16 {
    let (mut cell, mut sum) = (GOAL, 0u16);
    while let Some(next) = neighbours(cell)
        .into_iter()
        .find(|&next| maze[next] < maze[cell])
    {
        cell = next;
        sum = sum.wrapping_add(cell as u16);
    }
    sum
}

pub fn run(seed: u16) -> u16 {
    let mut rng = Rng(seed);
    let mut maze = [WALL; WIDTH * HEIGHT];
    for y in 1..HEIGHT - 1 {
        for x in 1..WIDTH - 1 {
            if rng.next() >= 56 {
                maze[y * WIDTH + x] = UNSEEN;
            }
        }
    }
    let mut sum = 0u16;
    for round in 0..4 {
        sum = sum.rotate_left(1) ^ flood(&mut maze, (round * 4 + 2) * WIDTH + 3);
        sum = sum.wrapping_add(walk_back(&maze));
    }
    sum
}
