using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using OpenRA;
using OpenRA.FileSystem;
using OpenRA.Mods.Common.UpdateRules;

namespace Stavka.Host
{
	/// <summary>Rewrites a map with the engine's own updater.</summary>
	public static class MapUpdate
	{
		static readonly Regex IdleRemoval = new(@"(?<file>[^:\s]+):(?<line>\d+): There are no elements with key");

		/// <summary>Takes the map to be from this many releases ago; at 0 the updater is not run. Says whether it then loads.</summary>
		public static JsonWriter Apply(string path, int releases)
		{
			var known = UpdatePath.KnownPaths.Reverse().ToArray();
			var since = releases > 0 ? known[releases - 1] : "";
			var notes = new List<string>();
			var ignored = new List<string>();
			var fault = "";
			try
			{
				if (releases > 0)
					foreach (var rule in UpdatePath.FromSource(Game.ModData.ObjectCreator, since))
						WithoutIdleRemovals(path, notes, () => Rewrite(path, rule, notes));

				WithoutIdleRemovals(path, notes, () => Maps.Load(path, null, ignored));
			}
			catch (Exception e)
			{
				fault = MapFault.Cause(e);
			}

			return JsonWriter.Message("updated").Put("since", since).Put("fault", fault).Put("notes", notes).Put("ignored", ignored)
				.Put("oldest", releases == known.Length).EndMessage();
		}

		static void Rewrite(string path, UpdateRule rule, List<string> notes)
		{
			// The engine's rules last as long as the process, and some keep their notes on earlier maps.
			var fresh = (UpdateRule)Activator.CreateInstance(rule.GetType());
			using var package = Open(path);
			notes.AddRange(UpdateUtils.UpdateMap(Game.ModData, package, fresh, out var files, new HashSet<string>()));
			files.Save();
		}

		/// <summary>Earlier engines let a map remove a field that was not there. The updater leaves such lines in, and fails on them.</summary>
		static void WithoutIdleRemovals(string path, List<string> notes, Action step)
		{
			while (true)
				try
				{
					step();
					return;
				}
				catch (Exception e)
				{
					var found = IdleRemoval.Match(MapFault.Cause(e));
					if (!found.Success || !DropField(path, found.Groups["file"].Value, int.Parse(found.Groups["line"].Value), notes))
						throw;
				}
		}

		/// <summary>Not a whole trait, which the updater may yet rename.</summary>
		static bool DropField(string path, string file, int line, List<string> notes)
		{
			using var package = Open(path);
			if (!package.Contains(file))
				return false;

			string[] lines;
			using (var reader = new StreamReader(package.GetStream(file)))
				lines = reader.ReadToEnd().Split('\n');

			if (!lines[line - 1].StartsWith(file == "map.yaml" ? "\t\t\t-" : "\t\t-", StringComparison.Ordinal))
				return false;

			notes.Add($"Left out `{lines[line - 1].Trim()}` in {file}, which removed nothing.");
			package.Update(file, Encoding.UTF8.GetBytes(string.Join("\n", lines.Where((_, i) => i != line - 1))));
			return true;
		}

		static IReadWritePackage Open(string path) =>
			(IReadWritePackage)new Folder(Path.GetDirectoryName(path)).OpenPackage(Path.GetFileName(path), Game.ModData.ModFiles);
	}
}
