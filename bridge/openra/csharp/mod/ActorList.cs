using System;
using System.Collections.Generic;
using System.Linq;

namespace Stavka
{
	/// <summary>Writes a list of actors: as JSON objects, or as a table, where a field's place stands for its name.</summary>
	public sealed class ActorList
	{
		readonly JsonWriter json;
		readonly List<string> words = new();
		readonly Dictionary<string, int> indices = new();
		readonly List<(int Row, uint Id)> passengers = new();
		byte[] bytes = new byte[1024];
		int length, row;
		bool table;

		public ActorList(JsonWriter json) => this.json = json;

		/// <param name="tableKey">Null to write objects.</param>
		public void Write<T>(string key, string tableKey, IEnumerable<T> actors, Action<T> write)
		{
			table = tableKey != null;
			if (!table)
			{
				json.Each(key, actors, actor =>
				{
					json.Object();
					write(actor);
					json.EndObject();
				});
				return;
			}

			(length, row) = (0, 0);
			words.Clear();
			indices.Clear();
			passengers.Clear();
			foreach (var actor in actors)
			{
				write(actor);
				row++;
			}

			if (row > 0)
				json.Object(tableKey).Put("rows", Convert.ToBase64String(bytes, 0, length)).Put("words", words)
					.Each("passengers", passengers, p => json.List().Put(null, p.Row).Put(null, p.Id).EndList()).EndObject();
		}

		/// <param name="untold">The value that an object leaves out.</param>
		public ActorList Put(string key, long value, long untold = long.MinValue)
		{
			if (table)
				Append((int)value);
			else if (value != untold)
				json.Put(key, value);
			return this;
		}

		public ActorList Put(string key, bool value)
		{
			if (table)
				Append(value ? 1 : 0);
			else
				json.Put(key, value);
			return this;
		}

		public ActorList Put(string key, string value)
		{
			if (!table)
				json.Put(key, value);
			else if (indices.TryGetValue(value, out var index))
				Append(index);
			else
			{
				Append(indices[value] = words.Count);
				words.Add(value);
			}

			return this;
		}

		public void PutPassengers(IEnumerable<uint> ids)
		{
			if (table)
				passengers.AddRange(ids.Select(id => (row, id)));
			else
				json.Each("passengers", ids, id => json.Put(null, id));
		}

		void Append(int value)
		{
			if (length + sizeof(int) > bytes.Length)
				Array.Resize(ref bytes, 2 * bytes.Length);

			for (var i = 0; i < sizeof(int); i++, value >>= 8)
				bytes[length++] = (byte)value;
		}
	}
}
