package journal

// Moved says that the file or directory that was at From is now at To.
type Moved struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Announcing has listen told of the moves that are made, undone or redone, in their order and whether by renaming or
// by copying. It must be called before the journal is used, and listen must not call the journal.
func (j *Journal) Announcing(listen func([]Moved)) *Journal {
	j.listen = listen
	return j
}

func (j *Journal) announce(moves []Moved) {
	if len(moves) > 0 && j.listen != nil {
		j.listen(moves)
	}
}

// copiedMoves gives the moves by copying that a run has completed, which is when their originals have gone.
func copiedMoves(run []write, begun []bool, outcomes []error) (moves []Moved) {
	for i, one := range run {
		if begun[i] && outcomes[i] == nil && one.Step.Twin != "" && !one.Step.After.IsFile() {
			moves = append(moves, Moved{From: one.Step.Path, To: one.Step.Twin})
		}
	}
	return moves
}
