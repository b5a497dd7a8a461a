package query

import "context"

// Prepare checks a query and loads the sheets that it names, so that a caller can time Run alone.
func (db *DB) Prepare(ctx context.Context, sql string) (err error) {
	defer db.survive(&err)
	if db.conn == nil {
		if err := db.open(ctx); err != nil {
			return err
		}
	}
	_, err = db.plan(ctx, sql)
	return err
}
