package codec

import (
	"bytes"
	"errors"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// Decode fills r from one JSON document and validates it. Keys are exact in case;
// unknown, repeated and missing keys, nulls and trailing data are refused. A document in
// an earlier format is migrated, and one in a later format gives ErrNewer.
func Decode(data []byte, r Record) error {
	err := Parse(data, r)
	if err == nil {
		err = Validate(r)
	}
	if err != nil {
		if newer := newerVersion(data, r); newer != nil {
			return newer
		}
		if current, ok := migrate(data, r); ok {
			reflect.ValueOf(r).Elem().SetZero()
			return Decode(current, r)
		}
	}
	return err
}

// Parse is Decode without the validation, for input that goes on to Admit or Scrub.
// The target points to a record, or to a list or map of them. Nesting is bounded by its type.
func Parse(data []byte, target any) error {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	d.problems = nil
	d.in.Reset(bytes.NewBuffer(data))
	err := d.value(reflect.ValueOf(target).Elem())
	if err == nil {
		if _, err := d.in.ReadToken(); errors.Is(err, io.EOF) {
			return nil
		}
		err = errors.New("there is more after the document")
	}
	if problems := d.err(); problems != nil {
		return problems
	}
	return syntaxError(data, d.in.InputOffset(), err)
}

// ParseList is Parse for a list that may be given bare, or inside the object that wraps it.
func ParseList(data []byte, wrapper, list any) error {
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return Parse(data, wrapper)
	}
	return Parse(data, list)
}

type decoder struct {
	Context
	in jsontext.Decoder
}

// decoders keeps their buffers, which are larger than most records.
var decoders = sync.Pool{New: func() any { return new(decoder) }}

func (d *decoder) refuse(name, format string, args ...any) error {
	d.Fail(name, format, args...)
	return d.problems
}

func (d *decoder) value(v reflect.Value) error {
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	if v.Type() == reflect.TypeFor[Document]() {
		return d.document(v.Addr().Interface().(*Document))
	}
	token, err := d.in.ReadToken()
	if err != nil {
		return err
	}
	switch kind, got := v.Kind(), token.Kind(); {
	case kind == reflect.String && got == '"':
		v.SetString(token.String())
	case kind == reflect.Bool && (got == 't' || got == 'f'):
		v.SetBool(token.Bool())
	case (kind == reflect.Int || kind == reflect.Float64) && got == '0':
		return d.number(v, token.String())
	case kind == reflect.Slice && got == '[':
		return d.list(v)
	case kind == reflect.Map && got == '{':
		return d.table(v)
	case kind == reflect.Struct && got == '{':
		return d.record(v)
	default:
		return d.refuse("", "must be %s", describe(kind))
	}
	return nil
}

func describe(kind reflect.Kind) string {
	switch kind {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	default:
		return "an object"
	}
}

func (d *decoder) number(v reflect.Value, text string) error {
	if err := SetNumber(v, text); err != nil {
		return d.refuse("", "%v", err)
	}
	return nil
}

// SetNumber parses text into an int or float64 value.
func SetNumber(v reflect.Value, text string) error {
	if v.Kind() == reflect.Int {
		if n, err := strconv.Atoi(text); err == nil {
			v.SetInt(int64(n))
			return nil
		}
	} else if f, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(f, 0) && !math.IsNaN(f) {
		v.SetFloat(f)
		return nil
	}
	return errors.New("must be " + describe(v.Kind()))
}

func (d *decoder) child(s step, v reflect.Value) (err error) {
	d.within(s, func() { err = d.value(v) })
	return err
}

func (d *decoder) list(v reflect.Value) error {
	v.SetZero()
	for i := 0; d.in.PeekKind() != ']'; i++ {
		v.Grow(1)
		v.SetLen(i + 1)
		if err := d.child(step{index: i}, v.Index(i)); err != nil {
			return err
		}
	}
	_, err := d.in.ReadToken()
	return err
}

// nextKey reads the next key of an object whose opening brace has been read, and reports whether there is one.
func (d *decoder) nextKey() (key jsontext.Token, more bool, err error) {
	key, err = d.in.ReadToken()
	return key, err == nil && key.Kind() != '}', err
}

func (d *decoder) table(v reflect.Value) error {
	v.Set(reflect.MakeMap(v.Type()))
	for {
		token, more, err := d.nextKey()
		if !more {
			return err
		}
		key, element := token.String(), reflect.New(v.Type().Elem()).Elem()
		if err := d.child(step{name: key}, element); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(key), element)
	}
}

func (d *decoder) record(v reflect.Value) error {
	SetDefaults(v.Addr().Interface())
	fields := Fields(v.Type())
	seen := make([]bool, len(fields))
	for {
		token, more, err := d.nextKey()
		if err != nil {
			return err
		} else if !more {
			break
		}
		key := token.String()
		i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == key })
		if i < 0 {
			return d.unknownKey(token.String(), fields)
		}
		seen[i] = true
		if err := d.field(fields[i], fields[i].Of(v)); err != nil {
			return err
		}
	}
	for i, f := range fields {
		if f.required && !seen[i] {
			d.Fail(f.Name, "is missing")
		}
	}
	return d.err()
}

func (d *decoder) field(f Field, v reflect.Value) error {
	err := d.child(step{name: f.Name}, v)
	if err == nil && f.nonEmpty && v.Len() == 0 {
		return d.refuse(f.Name, "is empty; give a value or leave it out")
	}
	return err
}

func (d *decoder) unknownKey(key string, fields []Field) error {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	suggestion := DidYouMean(key, names)
	d.Fail("", "has the unknown key %s%s", Quote(key), suggestion)
	d.problems[len(d.problems)-1].newKey = suggestion == ""
	return d.problems
}

// SetDefaults gives a record the default values that the spec declares for it.
func SetDefaults(record any) {
	if r, ok := record.(interface{ SetDefaults() }); ok {
		r.SetDefaults()
	}
}
