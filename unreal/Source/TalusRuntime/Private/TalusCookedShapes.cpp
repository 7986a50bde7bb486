// Triangles and heights, which a packaged game has only in the form that Chaos cooked.

#include "Chaos/HeightField.h"
#include "Chaos/TriangleMeshImplicitObject.h"
#include "LandscapeHeightfieldCollisionComponent.h"
#include "Misc/EngineVersionComparison.h"
#include "PhysicalMaterials/PhysicalMaterial.h"
#include "PhysicsEngine/BodySetup.h"
#include "TalusShapes.h"

namespace
{
#if UE_VERSION_OLDER_THAN(5, 4, 0)
const auto& TriangleMeshesOf(const UBodySetup& Setup)
{
	return Setup.ChaosTriMeshes;
}

FVector VertexOf(const Chaos::FTriangleMeshImplicitObject& Mesh, int32 Index)
{
	return FVector(Mesh.Particles().X(Index));
}

const Chaos::FHeightField* HeightsOf(const ULandscapeHeightfieldCollisionComponent& Landscape)
{
	return Landscape.HeightfieldRef.IsValid() ? Landscape.HeightfieldRef->Heightfield.Get() : nullptr;
}
#else
const auto& TriangleMeshesOf(const UBodySetup& Setup)
{
	return Setup.TriMeshGeometries;
}

FVector VertexOf(const Chaos::FTriangleMeshImplicitObject& Mesh, int32 Index)
{
	return FVector(Mesh.Particles().GetX(Index));
}

const Chaos::FHeightField* HeightsOf(const ULandscapeHeightfieldCollisionComponent& Landscape)
{
	return Landscape.HeightfieldRef.IsValid() ? Landscape.HeightfieldRef->HeightfieldGeometry.GetReference() : nullptr;
}
#endif

template <typename BufferType> TArray<TalusTriangle> TrianglesOf(const BufferType& Buffer)
{
	TArray<TalusTriangle> Triangles;
	for (const auto& Corners : Buffer)
	{
		Triangles.Add(
			{static_cast<uint32>(Corners[0]), static_cast<uint32>(Corners[1]), static_cast<uint32>(Corners[2])});
	}
	return Triangles;
}
}

TArray<talus::Shared<talus::Shape>> FTalusShapes::MeshesOf(const UBodySetup& Setup)
{
	TArray<talus::Shared<talus::Shape>> Meshes;
	for (const auto& Mesh : TriangleMeshesOf(Setup))
	{
		TArray<talus::Vec3> Vertices;
		for (int32 Index = 0; Index < static_cast<int32>(Mesh->Particles().Size()); ++Index)
		{
			Vertices.Add(Talus::to_vector(VertexOf(*Mesh, Index)));
		}
		const Chaos::FTrimeshIndexBuffer& Elements = Mesh->Elements();
		const TArray<TalusTriangle> Triangles = Elements.RequiresLargeIndices()
			? TrianglesOf(Elements.GetLargeIndexBuffer())
			: TrianglesOf(Elements.GetSmallIndexBuffer());
		if (auto Made = talus::Shape::create_mesh(Vertices, Triangles); Talus::Succeeded(Made, &Setup))
		{
			Meshes.Add(MoveTemp(*Made));
		}
	}
	return Meshes;
}

TArray<FTalusShape> FTalusShapes::ShapesOf(const ULandscapeHeightfieldCollisionComponent& Landscape)
{
	const Chaos::FHeightField* Field = HeightsOf(Landscape);
	if (!Field || Field->GetNumCols() < 2 || Field->GetNumRows() < 2)
	{
		return {};
	}
	// The first entry is for faces that have no layer: they keep the collider's material.
	TArray<TalusMaterialId> Layers = {TalusMaterialId{}};
	for (UPhysicalMaterial* Material : Landscape.CookedPhysicalMaterials)
	{
		Layers.Add(MaterialOf(Material));
	}

	// Talus splits each cell along the other diagonal, so its grid is laid a quarter turn round: rows run along -Y.
	const int32 Columns = Field->GetNumCols();
	const int32 Rows = Field->GetNumRows();
	TArray<float> Heights;
	TArray<uint8> Holes;
	TArray<uint32> FaceLayers;
	for (int32 Y = Rows - 1; Y >= 0; --Y)
	{
		for (int32 X = 0; X < Columns; ++X)
		{
			Heights.Add(Talus::to_length(Field->GetPointScaled(Y * Columns + X).Z));
			if (Y < Rows - 1 && X < Columns - 1)
			{
				const int32 Layer = Field->GetMaterialIndex(X, Y) + 1;
				const uint32 Choice = Layers.IsValidIndex(Layer) ? static_cast<uint32>(Layer) : 0;
				Holes.Add(Field->IsHole(X, Y) ? 1 : 0);
				FaceLayers.Append({Choice, Choice});
			}
		}
	}

	// The cooked points are already scaled, and may be mirrored.
	const FVector First(Field->GetPointScaled(0));
	const FVector Size = FVector(Field->GetPointScaled(Rows * Columns - 1)) - First;
	const talus::Vec3 Spacing = {
		Talus::to_length(FMath::Abs(Size.X) / (Columns - 1)), 1.0f, Talus::to_length(FMath::Abs(Size.Y) / (Rows - 1))};
	auto Made = talus::Shape::create_height_field(
		static_cast<uint32>(Columns), static_cast<uint32>(Rows), Spacing, Heights, Holes);
	if (Made && Layers.Num() > 1)
	{
		Made = Made->create_with_materials(Layers, FaceLayers);
	}
	if (!Talus::Succeeded(Made, &Landscape))
	{
		return {};
	}
	const FVector Middle(First.X + Size.X / 2, First.Y + Size.Y / 2, 0.0);
	const FVector Mirror(FMath::Sign(Size.Y), FMath::Sign(Size.X), 1.0);
	return {FTalusShape{*Made, FTransform(FRotator(0.0, -90.0, 0.0).Quaternion(), Middle, Mirror)}};
}
