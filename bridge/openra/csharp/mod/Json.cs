using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Xml;
using System.Xml.Linq;

namespace Stavka
{
	/// <summary>Appends JSON to one buffer, in ASCII. A null key writes a list element.</summary>
	public sealed class JsonWriter
	{
		const int MostDigits = 20, LongestEscape = 6;

		byte[] bytes = new byte[256];
		int length;
		bool first;

		public int Length => length;

		public static JsonWriter Message(string type) => new JsonWriter().Restart(type);
		public JsonWriter EndMessage() => EndObject().EndObject();
		public void CopyTo(byte[] target, int offset) => Buffer.BlockCopy(bytes, 0, target, offset, length);
		public override string ToString() => Encoding.ASCII.GetString(bytes, 0, length);

		/// <summary>Begins another message in the same buffer.</summary>
		public JsonWriter Restart(string type)
		{
			(length, first) = (0, true);
			return Object().Put("type", type).Object("data");
		}

		public JsonWriter Object(string key = null) => Open(key, '{');
		public JsonWriter EndObject() => Close('}');
		public JsonWriter List(string key = null) => Open(key, '[');
		public JsonWriter EndList() => Close(']');

		public JsonWriter Put(string key, double value) => Raw(key, value.ToString("0.####", CultureInfo.InvariantCulture));
		public JsonWriter Put(string key, bool value) => Raw(key, value ? "true" : "false");
		public JsonWriter Put(string key, OpenRA.WDist value) => Put(key, value.Length / 1024.0);
		public JsonWriter Pair(string key, int x, int y) => List(key).Put(null, x).Put(null, y).EndList();

		public JsonWriter Put(string key, long value)
		{
			if (value < 0)
				return Raw(key, value.ToString(CultureInfo.InvariantCulture));

			Key(key);
			Reserve(MostDigits);
			var end = length + 1;
			for (var rest = value; rest > 9; rest /= 10)
				end++;
			for (var i = end - 1; i >= length; i--, value /= 10)
				bytes[i] = (byte)('0' + value % 10);
			length = end;
			return this;
		}

		public JsonWriter Put(string key, string value)
		{
			Key(key);
			Quote(value);
			return this;
		}

		public JsonWriter Put(string key, IEnumerable<string> values) => Each(key, values, v => Put(null, v));

		public JsonWriter Each<T>(string key, IEnumerable<T> items, Action<T> write)
		{
			List(key);
			foreach (var item in items)
				write(item);
			return EndList();
		}

		JsonWriter Raw(string key, string value)
		{
			Key(key);
			Append(value);
			return this;
		}

		JsonWriter Open(string key, char bracket)
		{
			Key(key);
			Append(bracket);
			first = true;
			return this;
		}

		JsonWriter Close(char bracket)
		{
			Append(bracket);
			first = false;
			return this;
		}

		void Key(string key)
		{
			if (!first)
				Append(',');
			first = false;
			if (key == null)
				return;

			Quote(key);
			Append(':');
		}

		void Quote(string value)
		{
			Reserve(LongestEscape * value.Length + 2);
			var (buffer, at) = (bytes, length);
			buffer[at++] = (byte)'"';
			for (var i = 0; i < value.Length; i++)
			{
				var c = value[i];
				if (c >= ' ' && c <= '~' && c != '"' && c != '\\')
					buffer[at++] = (byte)c;
				else
					foreach (var ascii in char.IsSurrogatePair(value, i) ? Escaped(c) + Escaped(value[++i]) : Escaped(char.IsSurrogate(c) ? '\ufffd' : c))
						buffer[at++] = (byte)ascii;
			}

			buffer[at++] = (byte)'"';
			length = at;
		}

		static string Escaped(char c) => "\\u" + ((int)c).ToString("x4", CultureInfo.InvariantCulture);

		void Append(string ascii)
		{
			foreach (var c in ascii)
				Append(c);
		}

		[MethodImpl(MethodImplOptions.AggressiveInlining)]
		void Append(char ascii)
		{
			Reserve(1);
			bytes[length++] = (byte)ascii;
		}

		[MethodImpl(MethodImplOptions.AggressiveInlining)]
		void Reserve(int more)
		{
			if (length + more > bytes.Length)
				Array.Resize(ref bytes, 2 * (length + more));
		}
	}

	/// <summary>A parsed JSON object. A missing or mistyped field throws <see cref="FormatException"/>.</summary>
	public sealed class JsonObject
	{
		static readonly XmlDictionaryReaderQuotas Quotas = new()
		{
			MaxDepth = 16, MaxStringContentLength = Link.MaxFrame, MaxArrayLength = Link.MaxFrame, MaxNameTableCharCount = Link.MaxFrame
		};

		readonly XElement element;

		JsonObject(XElement element) { this.element = element; }

		public static JsonObject Parse(byte[] bytes, int offset, int count)
		{
			using var reader = JsonReaderWriterFactory.CreateJsonReader(bytes, offset, count, Encoding.UTF8, Quotas, null);
			return new JsonObject(XElement.Load(reader));
		}

		public bool Has(string key) => element.Element(key) is XElement e && Kind(e) != "null";
		public string Text(string key) => Checked(element.Element(key), key, "string");
		public string Text(string key, string fallback) => Has(key) ? Text(key) : fallback;
		public int Int(string key) => (int)Whole(element.Element(key), key);
		public int Int(string key, int fallback) => Has(key) ? Int(key) : fallback;
		public uint Id(string key) => (uint)Whole(element.Element(key), key);
		public bool Flag(string key) => Has(key) && Checked(element.Element(key), key, "boolean") == "true";
		public JsonObject Object(string key) => new(element.Element(key) ?? new XElement(key));
		public uint[] Ids(string key) => Items(key).Select(e => (uint)Whole(e, key)).ToArray();
		public JsonObject[] Objects(string key) => Items(key).Select(e => new JsonObject(e)).ToArray();

		IEnumerable<XElement> Items(string key)
		{
			Checked(element.Element(key), key, "array");
			return element.Element(key).Elements();
		}

		static string Kind(XElement e) => (string)e.Attribute("type") ?? "string";

		static string Checked(XElement e, string key, string kind) =>
			e != null && Kind(e) == kind ? e.Value : throw new FormatException($"{key} must be a JSON {kind}");

		static long Whole(XElement e, string key) =>
			long.TryParse(Checked(e, key, "number"), NumberStyles.Integer, CultureInfo.InvariantCulture, out var n)
				&& n >= int.MinValue && n <= uint.MaxValue
				? n : throw new FormatException($"{key} must be a 32-bit whole number");
	}
}
