// Package documentapi carries files from the core to the document module in one message.
package documentapi

import (
	"encoding/binary"
	"errors"
	"time"
)

// The first byte of a message says what the module is to do with the rest.
const (
	AskText = 't'
	AskZip  = 'z'
)

// File is one entry of an archive. A path that ends in "/" is a directory.
type File struct {
	Path    string
	Data    []byte
	ModTime time.Time
}

// headSize covers a file's time and the lengths of its path and data.
const headSize = 24

// Append adds files to a message.
func Append(message []byte, files []File) []byte {
	size := len(message)
	for _, file := range files {
		size += headSize + len(file.Path) + len(file.Data)
	}
	message = append(make([]byte, 0, size), message...)
	for _, file := range files {
		for _, field := range []int64{file.ModTime.Unix(), int64(len(file.Path)), int64(len(file.Data))} {
			message = binary.LittleEndian.AppendUint64(message, uint64(field)) //nolint:gosec // Split gives the sign back.
		}
		message = append(append(message, file.Path...), file.Data...)
	}
	return message
}

var errCut = errors.New("the list of files is cut short")

// Split undoes Append. The files share the message's memory.
func Split(message []byte) (files []File, err error) {
	for len(message) > 0 {
		if len(message) < headSize {
			return nil, errCut
		}
		head, rest := message[:headSize], message[headSize:]
		path, data := binary.LittleEndian.Uint64(head[8:]), binary.LittleEndian.Uint64(head[16:])
		if room := uint64(len(rest)); path > room || data > room-path {
			return nil, errCut
		}
		modified := time.Unix(int64(binary.LittleEndian.Uint64(head)), 0) //nolint:gosec // It was signed in Append.
		files, message = append(files, File{string(rest[:path]), rest[path : path+data], modified}), rest[path+data:]
	}
	return files, nil
}
