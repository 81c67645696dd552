using System;
using System.Collections.Generic;
using System.IO;
using OpenRA;
using OpenRA.FileSystem;
using OpenRA.Mods.Common.Lint;

namespace Stavka.Host
{
	/// <summary>A map that cannot be played as it is written. It is the user's to mend, and no fault of the engine.</summary>
	public sealed class BadMapException : Exception
	{
		public BadMapException(string name, string cause)
			: base($"The map {name} does not load: {cause}") { }
	}

	/// <summary>Loads maps strictly. The engine only logs a map's faults, and falls back on the stock rules.</summary>
	public static class Maps
	{
		/// <summary>Enters a map in the engine's list. The rules are the whole map's, not those that its preview skims.</summary>
		/// <param name="ignored">Gets the lines of its rules that the engine does not know, and passes over.</param>
		public static (MapPreview Preview, Ruleset Rules) Load(string path, string name = null, List<string> ignored = null)
		{
			name ??= Path.GetFileNameWithoutExtension(path);
			var file = Path.GetFileName(path);
			var folder = new Folder(Path.GetDirectoryName(path));
			using var package = Attempt(name, () => folder.OpenPackage(file, Game.ModData.ModFiles))
				?? throw new BadMapException(name, "it is neither a folder nor a zip file");
			using var map = Attempt(name, () => new Map(Game.ModData, package));
			if (MapFault.InRules(map) is string cause)
				throw new BadMapException(name, cause);

			Versions.LoadMap(file, folder, map.Grid);
			var preview = Game.ModData.MapCache[Map.ComputeUID(package)];
			if (preview.Status != MapStatus.Available)
				throw new BadMapException(name, "the engine does not offer it in Red Alert; see its RequiresMod and MapFormat");

			if (ignored != null)
				foreach (var check in new[] { "CheckUnknownTraitFields", "CheckUnknownWeaponFields" })
					Game.ModData.ObjectCreator.CreateObject<ILintMapPass>(check).Run(ignored.Add, _ => { }, Game.ModData, map);

			return (preview, map.Rules);
		}

		public static JsonWriter DescribeLobby(string path)
		{
			var ignored = new List<string>();
			var (map, rules) = Load(path, null, ignored);
			var json = JsonWriter.Message("lobby").Put("ignored", ignored);
			return json.Each("options", Lobby.Offered(map, rules), option => json.Object().Put("id", option.Id).Put("values", option.Values.Keys)
				.Put("default", option.DefaultValue ?? "").Put("locked", option.IsLocked).EndObject()).EndMessage();
		}

		static T Attempt<T>(string name, Func<T> load)
		{
			try
			{
				return load();
			}
			catch (Exception e)
			{
				throw new BadMapException(name, MapFault.Cause(e));
			}
		}
	}
}
