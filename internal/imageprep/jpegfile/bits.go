package jpegfile

import (
	"bytes"
	"encoding/binary"
)

// bitReader reads the coded data between two restart markers.
type bitReader struct {
	data []byte // unstuffed, and followed by slack
	pos  uint   // in bits
	end  uint
}

// slack is more than one block can consume, so that the end needs checking only once a block.
const slack = 512

// load takes coded data up to the next restart marker, and returns what follows that.
func (r *bitReader) load(coded []byte) []byte {
	r.data = r.data[:0]
	for {
		i := bytes.IndexByte(coded, 0xff)
		if i < 0 || i+1 == len(coded) {
			r.data, coded = append(r.data, coded...), nil
			break
		}
		next := coded[i+1]
		r.data = append(r.data, coded[:i]...)
		if next == 0xff { // fill before a marker
			coded = coded[i+1:]
			continue
		}
		if coded = coded[i+2:]; next != 0 {
			break
		}
		r.data = append(r.data, 0xff)
	}
	r.pos, r.end = 0, 8*uint(len(r.data))
	r.data = append(r.data, make([]byte, slack)...)
	return coded
}

// peekBits is the number of bits that peek returns at least.
const peekBits = 57

// peek returns the bits from pos on, the first one highest.
func peek(data []byte, pos uint) uint64 {
	return binary.BigEndian.Uint64(data[pos>>3:]) << (pos & 7)
}

// bits reads an unsigned number of n bits.
func (r *bitReader) bits(n uint) int {
	v := peek(r.data, r.pos) >> 1 >> ((63 - n) & 63)
	r.pos += n
	return int(v)
}

// next reads a code and the bits that belong to it.
func (r *bitReader) next(t *huffmanTable) token {
	tok := t.lookup(peek(r.data, r.pos))
	r.pos += tok.length()
	return tok
}

// token is a decoded Huffman symbol with the number that follows it:
// the bits that both take, the zeros to skip, and a coefficient.
type token int32

func (t token) length() uint { return uint(t & 63) }
func (t token) zeros() int   { return int(uint8(t >> 8)) }
func (t token) value() int16 { return int16(t >> 16) }

const (
	// maxTokenBits is the longest code with the longest number.
	maxTokenBits = maxCodeBits + 15
	// endOfBand is added to the zeros of a token that ends a block, which takes any loop past the block's end.
	endOfBand = blockSize
	// invalidToken stands for a code that the table lacks. Its length is that of no other token.
	invalidToken token = endOfBand<<8 | 32

	lookupBits = 11
)

// huffmanTable decodes most tokens with one look-up.
type huffmanTable struct {
	short   [1 << lookupBits]token // zero where a token is longer
	limit   [maxCodeBits + 1]int   // by length: the first code that is not of this length
	offset  [maxCodeBits + 1]int   // by length: from a code to its place in symbols
	symbols []byte
	ac      bool
}

func newHuffmanTable(spec huffmanSpec, ac bool) *huffmanTable {
	if spec == nil {
		return nil
	}
	t := &huffmanTable{symbols: spec[maxCodeBits:], ac: ac}
	code, place := 0, 0
	for length := 1; length <= maxCodeBits; length++ {
		count := int(spec[length-1])
		t.limit[length], t.offset[length] = code+count, place-code
		code, place = (code+count)<<1, place+count
	}
	for prefix := range t.short {
		if tok := t.search(uint64(prefix) << (64 - lookupBits)); tok.length() <= lookupBits {
			t.short[prefix] = tok
		}
	}
	return t
}

func (t *huffmanTable) lookup(bits uint64) token {
	if tok := t.short[bits>>(64-lookupBits)]; tok != 0 {
		return tok
	}
	return t.search(bits)
}

func (t *huffmanTable) search(bits uint64) token {
	for length := 1; length <= maxCodeBits; length++ {
		code := int(bits >> ((64 - length) & 63))
		if code >= t.limit[length] {
			continue
		}
		zeros, size := nibbles(t.symbols[code+t.offset[length]])
		if size == 0 {
			if t.ac && zeros < 15 {
				zeros += endOfBand
			}
			return token(zeros<<8 | length)
		}
		value := int(bits << (length & 63) >> ((64 - size) & 63))
		negative := value>>((size-1)&63) - 1 // all ones if the first bit is clear
		value += negative & (1 - 1<<(size&63))
		return token(value<<16 | zeros<<8 | (length + size))
	}
	return invalidToken
}
