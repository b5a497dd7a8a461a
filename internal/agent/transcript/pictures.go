package transcript

import "alcove/internal/llm"

// picturesKept bounds a request's bytes where the window does not. A prompt has between this many of the latest results'
// pictures and twice as many: they leave in batches, since each time costs the server's cache.
const picturesKept = 6

const pictureGone = "\n[Its picture is no longer shown.]"

// lastPictureDropped gives the seq up to which results go without their pictures for their age alone.
func lastPictureDropped(entries []Entry) int {
	var seqs []int
	for _, entry := range entries {
		if entry.Picture != nil {
			seqs = append(seqs, entry.Seq)
		}
	}
	if dropped := (len(seqs) - picturesKept - 1) / picturesKept * picturesKept; dropped > 0 {
		return seqs[dropped-1]
	}
	return 0
}

// images gives all that an entry brings.
func (e Entry) images() (images []*llm.Image) {
	for _, one := range e.Attachments {
		if one.Image != nil {
			images = append(images, one.Image)
		}
	}
	if e.Picture != nil {
		images = append(images, e.Picture)
	}
	return images
}
