package query

import (
	"context"
	"time"
)

// Allowance is how long a query may take on the tables that are loaded.
func (db *DB) Allowance() time.Duration {
	return db.timeLimit + (time.Duration(db.cells) * timePerCell).Truncate(time.Second)
}

// Prepare checks a query and loads the sheets that it names, so that a caller can time Run alone.
func (db *DB) Prepare(ctx context.Context, sql string, options Options) (err error) {
	defer db.survive(&err)
	if db.conn == nil {
		if err := db.open(ctx); err != nil {
			return err
		}
	}
	_, err = db.plan(ctx, sql, options)
	return err
}
