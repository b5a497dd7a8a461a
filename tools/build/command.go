package main

func command() error {
	program, err := compile("./cmd/alcove", nil)
	if err != nil {
		return err
	}
	return install("bin/alcove", program, 0o755)
}
