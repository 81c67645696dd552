using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.ExceptionServices;
using OpenRA;
using OpenRA.FileSystem;
using OpenRA.Graphics;
using OpenRA.Network;
using OpenRA.Primitives;

namespace Stavka
{
	/// <summary>
	/// All that differs between the engines of 2025 and of 2026. Each difference is settled by asking the engine at hand,
	/// so that a build from between the two, or after them, has its chance.
	/// </summary>
	public static class Versions
	{
		const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance;
		const int VertexBatchSize = 8192;

		public static int Width(this Map map) => AsSize(map.MapSize).Width;

		public static int Height(this Map map) => AsSize(map.MapSize).Height;

		static Size AsSize(int2 size) => new(size.X, size.Y);

		static Size AsSize(Size size) => size;

		public static ActorReference PlacedActor(MiniYamlNode node) => New<ActorReference>(node.Value.Value, node.Value, node.Value.ToDictionary());

		public static Renderer NewRenderer(IPlatform platform) => New<Renderer>(platform, Game.Settings.Graphics, VertexBatchSize);

		public static CursorManager NewCursors() =>
			New<CursorManager>(Game.ModData, Member(Game.ModData, "CursorProvider"), Member(Game.ModData.Manifest, "CursorSheetSize"));

		/// <summary>The earlier world opens and prepares its map by itself.</summary>
		public static World NewWorld(MapPreview preview, OrderManager manager)
		{
			if (Fit(typeof(World).GetConstructors(Any), preview.Uid, Game.ModData, manager, WorldType.Regular) != null)
				return New<World>(preview.Uid, Game.ModData, manager, WorldType.Regular);

			var map = Call(preview, "ToMap");
			Call(Game.ModData, "PrepareMap", map);
			return New<World>(map, Game.ModData, manager, WorldType.Regular);
		}

		/// <summary>Enters one map in the engine's list. The later list does not exist until every map has been read, which is slow.</summary>
		public static void LoadMap(string file, IReadOnlyPackage folder, MapGrid grid)
		{
			var cache = Game.ModData.MapCache;
			var previews = typeof(MapCache).GetField("previews", Any);
			if (previews.GetValue(cache) == null)
				previews.SetValue(cache, new Cache<string, MapPreview>(uid => new MapPreview(Game.ModData, uid, grid.Type, cache)));

			Call(cache, "LoadMap", file, folder, MapClassification.System, grid, "");
		}

		public static void LoadInstalledMaps() => Call(Game.ModData.MapCache, "LoadMaps", Game.ModData);

		public static string PathOf(MapPreview preview) => (string)(Member(preview, "Path") ?? Member(preview, "PackageName"));

		public static void Mount(IFileSystemLoader loader, params object[] offered) => Call(loader, "Mount", offered);

		static object Member(object owner, string name) =>
			owner.GetType().GetProperty(name)?.GetValue(owner) ?? owner.GetType().GetField(name)?.GetValue(owner);

		static T New<T>(params object[] offered) =>
			(T)Invoke($"constructor of {typeof(T).Name}", typeof(T).GetConstructors(Any), null, offered);

		static object Call(object owner, string name, params object[] offered) =>
			Invoke($"{owner.GetType().Name}.{name}", owner.GetType().GetMethods(Any).Where(m => m.Name == name), owner, offered);

		static object Invoke(string what, IEnumerable<MethodBase> overloads, object owner, object[] offered)
		{
			var (method, arguments) = Fit(overloads, offered) ?? throw new MissingMethodException($"This OpenRA has no {what} that Stavka knows how to call.");
			try
			{
				return method is ConstructorInfo constructor ? constructor.Invoke(arguments) : method.Invoke(owner, arguments);
			}
			catch (TargetInvocationException e)
			{
				ExceptionDispatchInfo.Capture(e.InnerException).Throw();
				throw;
			}
		}

		/// <summary>The longest overload whose every parameter takes one of these values. Values of one type go in order.</summary>
		static (MethodBase Method, object[] Arguments)? Fit(IEnumerable<MethodBase> overloads, params object[] offered)
		{
			foreach (var method in overloads.OrderByDescending(m => m.GetParameters().Length))
			{
				var left = offered.ToList();
				var arguments = method.GetParameters().Select(p => left.Find(p.ParameterType.IsInstanceOfType) is object value && left.Remove(value) ? value : null).ToArray();
				if (!arguments.Contains(null))
					return (method, arguments);
			}

			return null;
		}
	}

	/// <summary>The earlier engine mounts with two arguments, and the later with three.</summary>
	public sealed partial class StavkaFilesLoader
	{
		public void Mount(FileSystem files, ObjectCreator creator) => Mount(null, files, creator);
	}
}

namespace Stavka.Host
{
	/// <summary>The earlier engine makes a sequence loader with the mod, and the later with nothing.</summary>
	public sealed partial class BlankSequenceLoader
	{
		public BlankSequenceLoader() { }

		public BlankSequenceLoader(ModData modData) { }
	}

	/// <summary>What only one of the engines asks of a platform.</summary>
	public sealed partial class NullPlatform
	{
		public IVertexBuffer<T> CreateVertexBuffer<T>(int size) where T : struct => new Vertices<T>();
		public void SetVec(string name, float[] vec, int length) { }

		public IVertexBuffer<T> CreateEmptyVertexBuffer<T>(int size) where T : struct => new Vertices<T>();
		public IVertexBuffer<T> CreateVertexBuffer<T>(T[] data, bool dynamic) where T : struct => new Vertices<T>();
		public void SetVec(string name, ReadOnlyMemory<float> vec, int length) { }
		public bool TryOpenUrl(string url) => false;
	}
}
